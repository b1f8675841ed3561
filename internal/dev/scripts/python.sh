#!/bin/sh
# Links a Python with the pinned Playwright and ruff as .tools/python. Run it from the
# repository's root. Like the tools of tool.sh, it lives in the user's cache folder.
# Playwright gets no browser of its own: the tests name the machine's Chromium.
set -eu

playwright=1.58.0
ruff=0.16.9

case $(uname -s) in
Darwin) cache=$HOME/Library/Caches ;;
*) cache=${XDG_CACHE_HOME:-$HOME/.cache} ;;
esac
home=$cache/webworks-dev/python-playwright-$playwright-ruff-$ruff

from_conda() {
	command -v micromamba >/dev/null &&
		micromamba create --quiet --yes --override-channels --channel conda-forge --prefix "$work/env" \
			"playwright-python=$playwright" "playwright=${playwright%.*}" "ruff=$ruff" >&2
}

from_pip() {
	rm -rf "$work/env"
	"$(dirname "$0")/system.sh" python
	python3 -m venv "$work/env"
	"$work/env/bin/python" -m pip install --quiet "playwright==$playwright" "ruff==$ruff" >&2
}

if [ ! -x "$home/bin/python" ]; then
	echo "Installing Playwright for Python $playwright and ruff $ruff in $home" >&2
	mkdir -p "$(dirname "$home")"
	work=$(mktemp -d "$home.XXXXXX")
	trap 'rm -rf "$work"' EXIT
	trap 'exit 130' INT TERM
	from_conda || from_pip
	# An environment holds its own path and cannot be moved, so a link is what marks it as whole.
	trap - EXIT
	ln -sfn "$work/env" "$home"
fi

if [ "$(readlink .tools/python 2>/dev/null)" != "$home" ]; then
	mkdir -p .tools
	ln -sfn "$home" .tools/python
fi
