package cli

import (
	_ "embed"

	"github.com/urfave/cli/v2"
)

//go:embed SKILL.md
var skill string

func (p *program) skillCommand() *cli.Command {
	return &cli.Command{
		Name:      "skill",
		Usage:     "print a SKILL.md that teaches an agent to use webworks",
		UsageText: "webworks skill > SKILL.md",
		Action:    func(*cli.Context) error { return p.Answer(map[string]any{"skill": skill}, skill) },
	}
}
