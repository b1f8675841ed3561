// Command webworks-fleet runs webworks tasks on many machines, through Temporal.
package main

import (
	"os"

	"webworks/internal/cli/fleetcli"
	"webworks/internal/cli/shell"
)

func main() {
	os.Exit(shell.Main(fleetcli.App))
}
