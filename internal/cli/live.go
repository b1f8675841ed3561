package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"webworks/internal/cli/shell"
	"webworks/internal/host"
	"webworks/internal/live"
	"webworks/internal/report"
	"webworks/runner"
	"webworks/schema"
)

// liveVerb is a command of a live session. read fills in the command from its flags and arguments.
type liveVerb struct {
	verb        live.Verb
	form, usage string
	least, most int
	flags       []cli.Flag
	read        func(c *cli.Context, command *live.Command) error
}

func textFlag(name, usage string) cli.Flag { return &cli.StringFlag{Name: name, Usage: usage} }

func listFlag(name, usage string) cli.Flag {
	return &cli.StringSliceFlag{Name: name, Usage: usage, KeepSpace: true}
}

func liveVerbs() []liveVerb {
	selector := func(c *cli.Context, command *live.Command) error {
		command.Selector = c.Args().First()
		return nil
	}
	return []liveVerb{
		{live.Open, "URL\n\nwebworks open https://shop.example --done-when '{\"text_contains\": \"Thank you\"}'", "open a page in a live session, and say what it offers", 1, 1, []cli.Flag{
			textFlag("goal", "what the session is for, as `TEXT`"),
			textFlag("done-when", "the `VERIFY_JSON` that must hold at the end"),
			listFlag("allow", "keep to this `HOST` and its subdomains"),
			textFlag("cdp", "use the running browser at `URL`"),
			shell.Switch("headless", "show no window"), shell.Switch("headed", "show the browser's window"),
		}, readOpen},
		{live.Snapshot, "[flags]\n\nwebworks snapshot --interactive --within role=dialog", "print the page's outline, with a ref for each element", 0, 0, []cli.Flag{
			shell.Switch("interactive", "list only what can be acted on"),
			textFlag("within", "outline only this `SELECTOR`"),
			shell.Switch("diff", "list only what has changed since you last saw the page"),
			&cli.IntFlag{Name: "max-bytes", Usage: "stop at `N` bytes", DefaultText: "20000"},
			&cli.IntFlag{Name: "page", Usage: "print part `N` of a long outline", DefaultText: "1"},
		}, readSnapshot},
		{live.Act, "ACTION [SELECTOR] [VALUE]\nwebworks act --step STEP_JSON\n\nwebworks act fill label=Email ada@example.com\nwebworks act click ref=e12\nwebworks act press Enter",
			"take one verified action, and say what it changed", 0, -1, []cli.Flag{
				textFlag("verify", "the `VERIFY_JSON` that must hold afterwards"),
				textFlag("step", "the whole step, as `STEP_JSON` of a task file"),
				textFlag("dialog", "`ANSWER` a confirm or prompt: accept, dismiss, or the text to enter"),
				shell.Switch("confirm", "agree to the action's side effect"),
				shell.Switch("again", "a side effect that was left in doubt did not happen: send it again"),
			}, readAct},
		{live.Read, "text|value|attribute|title|url|result [SELECTOR] [NAME]\n\nwebworks read attribute text=Invoice href", "print one value of the page", 1, 3, nil,
			func(c *cli.Context, command *live.Command) error {
				command.What, command.Selector, command.Name = c.Args().Get(0), c.Args().Get(1), c.Args().Get(2)
				return nil
			}},
		{live.Check, "VERIFY_JSON [SELECTOR]\n\nwebworks check '{\"url_contains\": \"/basket\"}'", "check a condition on the page", 1, 2, nil, func(c *cli.Context, command *live.Command) (err error) {
			command.Selector = c.Args().Get(1)
			command.Verify, err = parseVerify(c.Args().First())
			return err
		}},
		{live.Locate, "SELECTOR\n\nwebworks locate 'role=button[name=\"Edit\"]'", "list every match of a selector, with its ref", 1, 1, nil, selector},
		{live.Describe, "SELECTOR\n\nwebworks describe ref=e12", "describe an element, with the best selectors for it", 1, 1, nil, selector},
		{live.Screenshot, "[FILE]", "save a picture of the page", 0, 1, []cli.Flag{listFlag("mask", "paint over this `SELECTOR`")},
			func(c *cli.Context, command *live.Command) error {
				command.File, command.Mask = c.Args().First(), c.StringSlice("mask")
				return nil
			}},
		{live.State, "", "print the URL, tabs, frames, dialog and storage", 0, 0, []cli.Flag{
			textFlag("save", "write the cookies and storage to `FILE`"), textFlag("restore", "take the cookies and storage from `FILE`"),
		}, readState},
		{live.Save, "TASK", "write the actions that passed as a task file", 1, 1, []cli.Flag{shell.Switch("force", "replace the file")}, readForced},
		{live.Close, "", "end the session, where its goal holds", 0, 0, []cli.Flag{shell.Switch("force", "end it even where the goal does not hold")}, readForced},
	}
}

func (p *program) liveCommands() (commands []*cli.Command) {
	for _, v := range liveVerbs() {
		form := strings.TrimSpace(fmt.Sprintf("webworks %s %s", v.verb, v.form))
		commands = append(commands, &cli.Command{
			Name:      string(v.verb),
			Usage:     v.usage,
			UsageText: form,
			Flags:     append(v.flags, &cli.StringFlag{Name: "session", Usage: "the session's `NAME`, to keep several apart", Value: live.DefaultSession}),
			Action: func(c *cli.Context) error {
				if c.NArg() < v.least || v.most >= 0 && c.NArg() > v.most {
					first, _, _ := strings.Cut(form, "\n")
					return shell.Usage("write it as `%s`", first)
				}
				command := live.Command{Verb: v.verb, Session: c.String("session")}
				if err := v.read(c, &command); err != nil {
					return err
				}
				return p.runLive(command)
			},
		})
	}
	return commands
}

func (p *program) runLive(command live.Command) error {
	command.UseEnvironment()
	client, err := host.For(p.Dir)
	if err != nil {
		return err
	}
	reply, err := client.Live(p.Ctx, command)
	if err != nil {
		return err
	}
	p.Exit = shell.ExitStatus(p.Ctx, reply.Outcome)
	switch {
	case p.JSON:
		return report.Object(p.Out, reply)
	case reply.Error != "":
		_, err = io.WriteString(p.Err, "webworks: "+reply.Text())
	default:
		_, err = io.WriteString(p.Out, reply.Text())
	}
	return err
}

func parseVerify(text string) (*schema.Verify, error) {
	if text == "" {
		return nil, nil
	}
	v, bad := schema.ParseVerify([]byte(text))
	return v, snippetProblems(bad)
}

// snippetProblems are those of JSON on the command line, which has no file to name.
func snippetProblems(bad []schema.Problem) error {
	if len(bad) == 0 {
		return nil
	}
	for i := range bad {
		bad[i].File = ""
	}
	bad[len(bad)-1].Message += ". `webworks schema` lists the actions and their fields"
	return shell.Problems(bad)
}

func readOpen(c *cli.Context, command *live.Command) (err error) {
	command.URL, command.Goal, command.Allow, command.Settings.CDP = c.Args().First(), c.String("goal"), c.StringSlice("allow"), c.String("cdp")
	command.Settings.Headless = headlessFlag(c)
	command.Verify, err = parseVerify(c.String("done-when"))
	return err
}

// headlessFlag is nil where the command leaves the window to the task.
func headlessFlag(c *cli.Context) *bool {
	if !c.Bool("headless") && !c.Bool("headed") {
		return nil
	}
	return new(c.Bool("headless"))
}

func readSnapshot(c *cli.Context, command *live.Command) error {
	command.Interactive, command.Diff, command.Selector = c.Bool("interactive"), c.Bool("diff"), c.String("within")
	command.MaxBytes, command.Page = c.Int("max-bytes"), c.Int("page")
	return nil
}

func readAct(c *cli.Context, command *live.Command) error {
	command.Consent = runner.Consent{Confirm: c.Bool("confirm"), Again: c.Bool("again")}
	var bad []schema.Problem
	switch whole := c.String("step"); {
	case (whole == "") == (c.NArg() == 0):
		return shell.Usage("write it as `webworks act ACTION [SELECTOR] [VALUE]`, or as `webworks act --step STEP_JSON`")
	case whole == "":
		command.Step, bad = live.NewStep(c.Args().First(), c.Args().Tail(), []byte(c.String("verify")))
	case c.IsSet("verify"):
		return shell.Usage("with --step, write the verify inside the step")
	default:
		var s schema.Step
		s, bad = schema.ParseStep([]byte(whole))
		command.Step = &s
	}
	if answer := c.String("dialog"); answer != "" && len(bad) == 0 {
		command.Step.Dialog = live.DialogAnswer(answer)
	}
	return snippetProblems(bad)
}

func readState(c *cli.Context, command *live.Command) error {
	if c.IsSet("save") && c.IsSet("restore") {
		return shell.Usage("give one of --save and --restore")
	}
	command.File, command.Restore = c.String("save")+c.String("restore"), c.IsSet("restore")
	return nil
}

func readForced(c *cli.Context, command *live.Command) error {
	command.File, command.Force = c.Args().First(), c.Bool("force")
	return nil
}
