// Command webworks carries out JSON web tasks in a real Chromium.
package main

import (
	"os"

	"webworks/internal/cli"
)

func main() {
	os.Exit(cli.Main(cli.UntilSignal(), os.Args, cli.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}))
}
