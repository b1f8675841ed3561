package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"webworks/internal/crash"
	"webworks/internal/effect"
	"webworks/internal/engine/block"
	"webworks/internal/engine/lookup"
	"webworks/internal/engine/restore"
	"webworks/internal/engine/signin"
	"webworks/internal/journal"
	"webworks/internal/step"
	"webworks/internal/workdir"
)

// reply is what the caller of one command has said.
type reply struct {
	// asked is the question that the run was blocked with.
	asked *journal.Question
	// confirm lists the ids that the caller confirms, and shown the drafts that bind them.
	confirm []string
	shown   map[string]effect.Shown
	// retry is the key of the side effect that the caller says did not happen.
	retry string
	// goOn is the caller's answer to state_lost.
	goOn bool
}

// work is what one command does in the run's tab.
type work func(context.Context, *steps) error

// command does work under the task's time limit. With arrive, it first brings the run to its page.
// A panic becomes its error. The caller must end the command, with record or at least in the ledger.
func (r *run) command(ctx context.Context, reply reply, arrive bool, do work) error {
	ctx, clock, release := startClock(ctx, time.Duration(r.task.Constraints.TimeoutSeconds)*time.Second)
	defer release()
	defer r.closeOnce()
	return crash.Catch(r.dir, r.out.masker, func() (err error) {
		fresh := false
		if arrive {
			if fresh, err = r.takeTab(ctx); err != nil {
				return err
			}
		}
		r.session.tab.page.Attach(r.rules())
		r.beginLedger(reply)
		pages, steps := r.wire(reply, clock)
		if arrive {
			if err := pages.arrive(ctx, fresh); err != nil {
				return err
			}
		}
		return do(ctx, steps)
	})
}

// closeOnce lets other runs have the record of done items, and the items for which this one has sent nothing.
func (r *run) closeOnce() {
	r.once.ReleaseUnsent(func(prefix string) bool {
		inItem := func(e effect.Standing) bool { return strings.HasPrefix(e.Key, prefix) }
		return slices.ContainsFunc(r.session.ledger.Sent(), inItem)
	})
	r.once.Close()
}

// wire gives each part of a command what it needs.
func (r *run) wire(reply reply, clock *clock) (*pages, *steps) {
	t, ledger, progress := r.session.tab, r.session.ledger, &r.journal.Progress
	blocks := block.Maker{Plan: r.plan, Ledger: ledger, Masker: r.out.masker, Asked: reply.asked}
	restorer := &restore.Restorer{Plan: r.plan, Progress: progress, Ledger: ledger, Page: t.page, State: &t.restore}
	signer := &signin.Signer{
		Task: r.task, Dir: r.dir, Plan: r.plan, Progress: progress, Page: t.page, State: &t.signIn, Login: r.login(),
		ByHand: r.request.HandOver && !t.launch.Headless, Tell: r.out.tell, StopClock: clock.stop,
	}
	jobs := &jobs{
		openJobs: &t.jobs, page: t.page, plan: r.plan, progress: progress, ledger: ledger,
		expand: r.expand, secretsOf: r.secretsOf, startURL: r.task.StartURL, retry: reply.retry,
	}
	attempts := &attempts{
		task: r.task, profile: r.profile(), page: t.page, plan: r.plan, journal: r.journal, ledger: ledger,
		jobs: jobs, signer: signer, restorer: restorer, fingerprints: r.fingerprints, recording: r.recording,
		blocks: blocks, goOn: reply.goOn, out: r.out,
	}
	steps := &steps{
		task: r.task, dir: r.dir, page: t.page, plan: r.plan, journal: r.journal, ledger: ledger,
		jobs: jobs, attempts: attempts, signer: signer, restorer: restorer, recording: r.recording,
		stateFile: r.stateFile, blocks: blocks, out: r.out, rewinder: r.rewinder(),
	}
	steps.finder = lookup.Finder{
		Own: t.page, Open: func(ctx context.Context) (*step.Page, error) {
			return r.browsers.openPage(ctx, r.pageKind(t.browser), r.rules())
		},
	}
	pages := &pages{
		task: r.task, page: t.page, plan: r.plan, journal: r.journal, ledger: ledger,
		jobs: jobs, steps: steps, signer: signer, restorer: restorer, blocks: blocks, goOn: reply.goOn, out: r.out,
		left: t.left,
	}
	// Signing in and restoring take steps, and a step that meets a wall signs in and restores.
	signer.Steps, restorer.Steps, steps.passWall = steps, steps, pages.passWall
	steps.flow, steps.items = flow{steps, r.once}, items{steps, pages.restore}
	steps.afterRewind = pages.afterRewind
	return pages, steps
}

func (r *run) rewinder() rewinder {
	return rewinder{plan: r.plan, journal: r.journal, ledger: r.session.ledger, tab: r.session.tab}
}

// login returns the login that the session's tab shares with other runs.
func (r *run) login() signin.Login {
	t := r.session.tab
	return signin.Login{Path: r.loginPath(), Page: t.page, Masker: r.out.masker, State: &t.signIn}
}

// loginPath is empty where the run shares no login.
func (r *run) loginPath() string {
	if name := cmp.Or(r.task.Session.Name, r.request.Login); name != "" {
		return workdir.Login(r.sharedDir, name)
	}
	return ""
}
