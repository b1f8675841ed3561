package shell

import (
	"strings"

	"github.com/urfave/cli/v2"
)

// Both ask the program itself, which lists its commands or a command's flags. All else is a file.
const (
	bashCompletion = `_FUNCTION() {
  local word=${COMP_WORDS[COMP_CWORD]} offers=
  if [ "$COMP_CWORD" = 1 ]; then
    offers=$(PROGRAM --generate-bash-completion)
  elif [ "${word:0:1}" = - ]; then
    offers=$(PROGRAM "${COMP_WORDS[1]}" - --generate-bash-completion)
  fi
  COMPREPLY=($(compgen -W "$offers" -- "$word"))
}
complete -o default -F _FUNCTION PROGRAM
`
	zshCompletion = "autoload -U +X bashcompinit && bashcompinit\n" + bashCompletion
)

func (p *Program) completionCommand() *cli.Command {
	return &cli.Command{
		Name:        "completion",
		Usage:       "print the completion script for a shell",
		ArgsUsage:   "bash|zsh|fish",
		Description: "Load it from the shell's start-up file, such as: source <(webworks completion bash)",
		Action: func(c *cli.Context) (err error) {
			name := c.App.Name
			script := map[string]string{"bash": bashCompletion, "zsh": zshCompletion}[c.Args().First()]
			// The parser lists descriptions too where SHELL says zsh.
			script = strings.NewReplacer("FUNCTION", strings.ReplaceAll(name, "-", "_"), "$(PROGRAM", "$(SHELL= "+name, "PROGRAM", name).Replace(script)
			if c.Args().First() == "fish" {
				script, err = c.App.ToFishCompletion()
			}
			if err != nil {
				return err
			} else if script == "" || c.NArg() > 1 {
				return Usage("name one shell: %s completion bash|zsh|fish", name)
			}
			return p.Answer(map[string]any{"text": script}, script)
		},
	}
}
