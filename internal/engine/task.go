package engine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"webworks/checkpoint"
	"webworks/internal/browser"
	"webworks/internal/crash"
	"webworks/internal/engine/block"
	"webworks/internal/engine/confine"
	"webworks/internal/engine/shown"
	"webworks/internal/journal"
	"webworks/internal/report"
	"webworks/internal/request"
	"webworks/internal/runs"
	"webworks/internal/workdir"
	"webworks/schema"
)

// errFinished means that the run needs nothing more, and that its last result stands.
var errFinished = errors.New("the run has its result")

// errDeclined is the end of a run that its caller has declined.
var errDeclined = errors.New("the run is declined")

// taskCommand is one command on a task: it takes the run over, takes the plan's units, and stores the result.
type taskCommand struct {
	run   *run
	reply reply
	// called says that the journal has this command's call, so that its end belongs there too.
	called bool
	// keepsTabs says that the tab of a blocked run may wait for its resume.
	keepsTabs bool
	// unchanged is how many of the steps that have ended are as they were then.
	unchanged int
	// gaveValue says that the caller has answered an ${ask:…}, and retriesRefused a refusal.
	gaveValue, retriesRefused bool
}

// Run carries out one command on a task, and returns the result of the whole run. Ending ctx interrupts
// it at the next safe point. events may be nil.
func (e *Engine) Run(ctx context.Context, req request.Request, events func(request.Event)) (result *schema.Result) {
	dir := e.config.Dir
	if req.Dir != "" {
		dir = req.Dir
	}
	err := crash.Catch(dir, nil, func() (err error) {
		result, err = e.run(ctx, dir, req, events)
		return err
	})
	if err != nil {
		return refusal(ctx, req.Task.TaskID, err)
	}
	return result
}

// run fails only where it has no session, or panics. Every other end is in the result.
func (e *Engine) run(
	ctx context.Context, dir string, req request.Request, events func(request.Event),
) (*schema.Result, error) {
	if req.Resume && req.Key == "" {
		if err := runs.Recall(e.config.Dir, &req); err != nil {
			return nil, err
		}
	}
	if problems := Check(dir, req); len(problems) > 0 {
		return nil, request.Invalid(problems)
	}
	if err := workdir.MakeDataFolder(dir); err != nil {
		return nil, err
	}
	key := req.Key
	if key == "" {
		key, _ = req.Identity()
	}
	store, release, err := e.takeOver(ctx, key)
	if err != nil {
		return nil, err
	}
	defer release()

	s, waits := e.waiting.take(key), false
	defer func() {
		if waits && s.tab != nil {
			e.waiting.park(s)
		} else {
			s.closeTab()
		}
	}()
	c := &taskCommand{run: e.newRun(req, s, events), keepsTabs: !e.config.CloseBlocked}
	c.run.once.Owner = key
	defer c.close()
	err = crash.Catch(dir, s.secrets.Masker, func() error {
		if err := c.open(store); err != nil {
			return err
		}
		return c.execute(ctx)
	})
	result, waits := c.finish(ctx, err)
	return result, nil
}

// takeOver makes the caller the one owner of a run, in this process and in all others.
func (e *Engine) takeOver(ctx context.Context, key string) (store checkpoint.Journal, release func(), err error) {
	unclaim, err := e.owners.claim(ctx, key)
	if err == nil {
		if store, err = e.config.Store.Open(ctx, key); err != nil {
			unclaim()
		}
	}
	if errors.Is(err, checkpoint.ErrBusy) {
		err = fmt.Errorf("%w in another command. Wait for it with `webworks status --wait 600`, "+
			"or end it with `webworks stop`", err)
	}
	return store, func() {
		_ = store.Close() // What had to be durable has been synced.
		unclaim()
	}, err
}

// refusal is the result of a command that has an error and no run to report on.
func refusal(ctx context.Context, taskID string, err error) *schema.Result {
	if problems, is := errors.AsType[request.Invalid](err); is {
		return &schema.Result{TaskID: taskID, Outcome: schema.Invalid, Problems: problems}
	}
	if interruptedBy(ctx, err) {
		return &schema.Result{TaskID: taskID, Outcome: schema.Interrupted}
	}
	return &schema.Result{TaskID: taskID, Outcome: schema.Error, Error: err.Error()}
}

// open reads the run, and decides whether it goes on, starts anew or must not run.
func (c *taskCommand) open(store checkpoint.Journal) error {
	r := c.run
	if err := c.load(store); err != nil {
		return err
	}
	if err := r.configure(); err != nil {
		return err
	}
	if err := c.checkAddress(); err != nil {
		return err
	}
	if err := checkOutputs(r.dir, r.task, r.request.Variable, r.stateFile.Path); err != nil {
		return err
	}
	if err := c.start(); err != nil {
		return err
	}
	if err := r.openRecords(); err != nil {
		return err
	}
	if err := r.recording.Reply(c.reply.asked, r.request.Answer, c.reply.confirm); err != nil {
		return err
	}
	r.out.events(request.Event{RunID: r.journal.Begin.RunID})
	return r.stateFile.Write(schema.StatusRunning, r.session.url())
}

// checkAddress refuses a command that needs a running browser, and has no usable address for it.
func (c *taskCommand) checkAddress() error {
	r := c.run
	hasEnded := r.request.Resume && (r.journal.Finished() || r.journal.Declined())
	if r.request.CDP == "" || r.request.Decline || hasEnded {
		return nil
	}
	if !browser.IsMasked(r.request.CDP) {
		if _, err := browser.ParseAddress(r.request.CDP); err != nil {
			return request.Invalid{{Path: "--cdp", Message: err.Error()}}
		}
		return nil
	}
	message := "the run uses the browser at " + r.request.CDP + ", whose query and credentials are secret and " +
		"were not kept. Give the whole address again: webworks resume --cdp URL"
	return request.Invalid{{Path: "--cdp", Message: message}}
}

func (c *taskCommand) load(store checkpoint.Journal) error {
	r, s := c.run, c.run.session
	records, err := store.Load()
	var entries []journal.Entry
	if err == nil {
		entries, err = journal.Decode(s.key, records)
	}
	if damaged, is := errors.AsType[*checkpoint.DamagedError](err); is && r.request.Restart {
		r.out.warn("the damaged checkpoint %s was set aside; what its run had done is unknown", damaged.Path)
	} else if err != nil {
		return err
	}
	// A run stays under the confinement that it began with.
	if sealed := journal.Fold(entries); r.request.Confine == nil && !sealed.Finished() && !sealed.Declined() {
		r.request.Confine = sealed.Call.Settings.Confine
	}
	r.learnSecrets(r.request, journal.TypedPasswords(entries))
	r.journal = journal.New(store, r.out.masker, entries)
	if !s.follows(&r.journal.Progress) {
		s.closeTab()
		s.ledger = r.journal.Ledger()
	}
	return nil
}

// start puts this command's call on record, in the run that is there or in a new one.
func (c *taskCommand) start() error {
	r := c.run
	d, err := decider{
		request: r.request, task: r.task, progress: &r.journal.Progress, ledger: r.session.ledger,
		plan: r.plan, stateFile: r.stateFile, warn: r.out.warn,
	}.decide()
	if err != nil {
		return err
	}
	c.reply = reply{asked: d.asked, confirm: r.request.Confirm}
	if d.begin != nil {
		err = c.beginAnew(d)
	} else {
		err = c.goOn()
	}
	if err != nil {
		return err
	}
	c.called, c.reply.shown, c.unchanged = true, r.journal.Shown(), len(r.journal.Order)-d.mended
	r.session.runID, r.session.calls = r.journal.Begin.RunID, r.journal.Calls
	if r.journal.Finished() {
		return errFinished
	}
	return nil
}

func (c *taskCommand) beginAnew(d decision) error {
	req := c.run.request
	if req.Answer != "" && d.asked == nil {
		return badAnswer("no run of this task is blocked, so there is nothing to answer")
	}
	// What was agreed to in one run does not count as consent for the run that takes its place.
	// Nor does a resume's confirmation, where there was no checkpoint and so no draft.
	if req.Question != "" || req.Resume && !c.run.journal.Begun() && d.adopted == nil {
		c.reply.confirm = nil
	}
	return c.run.begin(*d.begin, d.adopted...)
}

func (c *taskCommand) goOn() error {
	r := c.run
	call := journal.Entry{Call: callOf(r.request)}
	answer, err := readAnswer(r.request.Answer, c.reply.asked, r.session.ledger)
	if err != nil {
		return err
	}
	if answer == nil {
		call.Answer = withdrawal(c.reply.asked, r.journal.Answers)
		return r.journal.Write(call)
	}
	c.reply.retry, c.reply.goOn = answer.retry(), answer.goOn
	c.gaveValue, c.retriesRefused = answer.ask != "", answer.toRefusal
	return r.takeAnswer(answer, call)
}

func (c *taskCommand) execute(ctx context.Context) error {
	r := c.run
	if r.request.Decline {
		return r.decline()
	}
	if confinement := r.request.Confine; confinement != nil {
		if err := confine.Secrets(confinement, r.task); err != nil {
			return err
		}
	}
	if unset := r.session.secrets.Unset(r.task); len(unset) > 0 {
		return &block.Block{
			Category: schema.MissingCredentials,
			Cause:    fmt.Sprintf("The task needs %s from the environment.", block.List(unset)),
			Advice:   "Set it, and resume.",
			Remedy:   schema.Remedy{Kind: schema.RemedySetVariables, Variables: unset},
		}
	}
	if err := c.goBack(); err != nil {
		return err
	}
	defer r.fingerprints.Save(ctx)
	return r.command(ctx, c.reply, true, func(ctx context.Context, s *steps) error { return s.takeAll(ctx) })
}

// finish ends the command, and reports whether the tab should wait for a resume.
func (c *taskCommand) finish(ctx context.Context, err error) (result *schema.Result, waits bool) {
	r, b := c.run, block.In(err)
	if !c.called && (b == nil || b.Unrecorded) || errors.Is(err, errFinished) {
		return c.refuse(ctx, err), true
	}
	if c.called {
		r.forgetAsks(b)
	}
	b = r.end(ctx, c.reply, err)
	if b != nil {
		c.countBlock(b)
	}
	e := journal.Entry{End: &r.out.end}
	// After a panic nothing is known of the tab's state, so a resume rebuilds it.
	if r.session.tab != nil && !crash.Is(err) {
		waits = !c.called || c.leavePage(context.WithoutCancel(ctx), b, &e)
	}
	r.session.ledger.End()
	if c.called {
		e.Refusal = r.noteRefusal(b)
	}
	result, err = c.store(e)
	if err != nil {
		e.End.Outcome, e.End.Blocker, e.End.Error = schema.Error, nil, r.explain(err)
		return r.result(e.End), false
	}
	return result, waits
}

// refuse is the result of a command that has changed nothing.
func (c *taskCommand) refuse(ctx context.Context, err error) *schema.Result {
	r := c.run
	if b := block.In(err); b != nil {
		// The history of the run that has ended has no bearing on it.
		return r.result(&journal.End{Outcome: schema.NeedsMentor, Blocker: b.Blocker(nil, r.commands())})
	}
	if errors.Is(err, errFinished) {
		return r.result(r.journal.LastEnd)
	}
	return r.out.masker.MaskResult(refusal(ctx, r.task.TaskID, err))
}

// countBlock tells of the step that failed, and escalates a run that keeps being blocked.
func (c *taskCommand) countBlock(b *block.Block) {
	r, end := c.run, &c.run.out.end
	if u := r.out.at; u != nil && b.Step != nil {
		r.out.step(*u, *b.Step, "")
		if containers := u.Containers(); len(containers) > 0 {
			outermost := containers[len(containers)-1]
			end.Step = &schema.StepResult{
				ID: outermost.ID, Action: outermost.Action,
				Status: schema.Failed, Category: b.Category, Message: u.Key + ": " + b.Step.Message,
			}
		}
	}
	workedUntilTimeLimit := b.Category == schema.Timeout && r.out.progressed && b.Step == nil
	end.Counts = end.Outcome != schema.NeedsConfirmation && !workedUntilTimeLimit && !b.Expected
	if r.journal.Escalates(end) {
		end.Outcome, end.Blocker.Remedy.ByUser = schema.EscalateUser, true
		end.Blocker.Question += " The run keeps being blocked, so a person must look at it before it goes on."
		end.Blocker.Next = r.commands().Next(end.Blocker)
	}
}

// leavePage takes the last look at the page, and reports whether its tab should wait for a resume.
func (c *taskCommand) leavePage(ctx context.Context, b *block.Block, e *journal.Entry) (waits bool) {
	r, t, end := c.run, c.run.session.tab, e.End
	end.URL = r.session.url()
	current, err := t.page.Context.Tab()
	if err != nil || b != nil && b.Hung || end.Outcome != schema.Done && !current.Responsive(ctx, time.Second) {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, 2*shown.ReadLimit)
	defer cancel()
	t.left = shown.Entry{}
	if b != nil {
		t.left = shown.CurrentEntry(ctx, t.page)
		_ = r.out.understand(ctx, t.page) // The blocker stands without it.
		end.Blocker.Screenshot = r.recording.PictureBlocker(ctx, r.out.at)
	}
	if end.Outcome != schema.Done && r.journal.Anchor != nil {
		if state, err := t.page.Context.State(ctx); err == nil {
			e.Latest = &state
		}
	}
	// A run that has been signed out has nothing to give to the others.
	if !t.signIn.UnderWay() && (b == nil || b.Category != schema.LoginWall) {
		if err := r.login().Save(ctx); err != nil {
			r.out.warn("the login was not stored: %v", err)
		}
	}
	kept := c.keepsTabs && r.task.Session.ReuseBrowserContext && r.task.Mode != schema.QA
	return kept && (b != nil || end.Outcome == schema.Interrupted)
}

// store writes the end to the output file, the checkpoint, the state file and the bundle, in the
// order in which a failure of each leaves the run able to go on.
func (c *taskCommand) store(e journal.Entry) (result *schema.Result, err error) {
	r, done := c.run, e.End.Outcome == schema.Done
	result = r.result(e.End)
	if output := r.task.Output; output.SaveTo != "" && (done || r.task.Mode == schema.QA && e.End.Blocker != nil) {
		output.SaveTo = workdir.Resolve(r.dir, output.SaveTo)
		if err := report.Save(output, result); err != nil {
			return nil, err
		}
	}
	status := schema.StatusBlocked
	switch {
	case done:
		status, err = schema.StatusDone, r.journal.Finish(e.End)
	case e.End.Outcome == schema.Declined:
		err = r.journal.Finish(e.End)
	default:
		err = r.journal.Commit(e)
	}
	if err == nil {
		err = r.stateFile.Write(status, r.session.url())
	}
	if err == nil {
		err = r.finishRecording(result)
	}
	return result, err
}

func (c *taskCommand) close() {
	_ = c.run.stateFile.Wait() // Only a command that has failed already leaves a write behind.
	c.run.recording.Close()
}
