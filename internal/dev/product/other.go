package product

import (
	"os/exec"
	"slices"
)

// Command returns any program, ready to run in the commands' directory and environment, as a shell
// or a terminal round webworks needs. It is killed when the test ends.
func (p *Product) Command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(p.t.Context(), program, args...)
	cmd.Dir, cmd.Env = p.Dir, append(slices.Clone(p.env), "PWD="+p.Dir)
	return cmd
}
