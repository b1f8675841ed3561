// Command webworks carries out JSON web tasks in a real browser.
package main

import (
	"os"

	"webworks/internal/cli"
	"webworks/internal/cli/shell"
)

func main() {
	os.Exit(shell.Main(cli.App))
}
