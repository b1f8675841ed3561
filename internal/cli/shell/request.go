package shell

import (
	"strings"

	"github.com/urfave/cli/v2"

	"webworks/runner"
	"webworks/schema"
)

// ConfirmFlag is --confirm STEP.
func ConfirmFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "confirm", Usage: "agree to the side effect of `STEP`", KeepSpace: true}
}

// RequestFlags are those of every command that starts a run.
func RequestFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "var", Usage: "set a variable of the task, as `NAME=VALUE`", KeepSpace: true},
		ConfirmFlag(),
		&cli.StringFlag{Name: "profile", Usage: "override the task's `PROFILE`: turbo, balanced or deep"},
		&cli.StringFlag{Name: "capture", Usage: "record the run in this `MODE`: off, metadata, screenshots or trace"},
	}
}

// Request reads the flags of a run, and the task where a path is given. It reports all their problems at once.
func (r TaskReader) Request(c *cli.Context, path string) (request runner.Request, err error) {
	request.Confirm = c.StringSlice("confirm")
	request.Settings = runner.Settings{
		Profile:   schema.Profile(strings.ToLower(c.String("profile"))),
		Capture:   strings.ToLower(c.String("capture")),
		CDP:       c.String("cdp"),
		StateFile: c.String("state-file"),
		Vars:      map[string]string{},
	}
	var bad Problems
	for _, pair := range c.StringSlice("var") {
		name, value, found := strings.Cut(pair, "=")
		if !found || name == "" {
			bad = append(bad, schema.Problem{Path: "--var", Message: "write a variable as NAME=VALUE"})
		}
		request.Vars[name] = value
	}
	if headless, headed := c.Bool("headless"), c.Bool("headed"); headless && headed {
		bad = append(bad, schema.Problem{Path: "--headed", Message: "it contradicts --headless. Give one of them"})
	} else if headless || headed {
		request.Headless = &headless
	}
	if path != "" {
		if request.Task, err = r.Read(path); path != "-" {
			request.Path = path
		}
	}
	if more, is := err.(Problems); is { //nolint:errorlint // Read wraps nothing.
		bad = append(bad, more...)
	}
	if len(bad) > 0 {
		return request, bad
	}
	return request, err
}
