#!/bin/sh
# Installs the packages of DIR/package-lock.json, unless that very lockfile is installed.
set -eu

dir=${1:?usage: npm.sh DIR}
"$(dirname "$0")/system.sh" node
cd "$dir"
cmp -s package-lock.json node_modules/.installed-lock && exit
echo "Installing the npm packages of $dir" >&2
npm ci --loglevel=error >&2
cp package-lock.json node_modules/.installed-lock
