package runner

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"webworks/internal/browser"
	"webworks/internal/safety"
	"webworks/internal/step"
	"webworks/schema"
)

var errTimeLimit = errors.New("the time limit has passed")

var defaultViewport = schema.Viewport{Width: 1280, Height: 800}

// timeLimit ends an invocation's context, and can stand still while a person is asked.
type timeLimit struct {
	timer *time.Timer
	end   time.Time
}

func (t *timeLimit) suspend() (resume func()) {
	t.timer.Stop()
	left := time.Until(t.end)
	return func() {
		t.end = time.Now().Add(left)
		t.timer.Reset(left)
	}
}

// limitTime starts the task's time limit.
func (in *invocation) limitTime(ctx context.Context) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	limit := time.Duration(in.task.Constraints.TimeoutSeconds) * time.Second
	in.clock = &timeLimit{time.AfterFunc(limit, func() { cancel(errTimeLimit) }), time.Now().Add(limit)}
	return ctx, func() {
		in.clock.timer.Stop()
		cancel(nil)
	}
}

func (in *invocation) execute(ctx context.Context) error {
	if b := in.withheldSecrets(); b != nil {
		return b
	}
	var unset []string
	for _, name := range secretNames(in.task) {
		if in.session.secrets[name] == "" {
			unset = append(unset, name)
		}
	}
	if len(unset) > 0 {
		return &block{category: schema.MissingCredentials, next: strings.Join(unset, "=… ") + "=… " + in.command("resume"),
			question: fmt.Sprintf("The task needs %s from the environment. Set it, and resume.", listed(unset))}
	}
	ctx, stop := in.limitTime(ctx)
	defer stop()
	defer in.storeFingerprints(ctx)

	if err := in.takePage(ctx); err != nil {
		return err
	}
	for u := range in.units() {
		if in.log.steps[u.key] == nil {
			if err := in.runUnit(ctx, u); err != nil {
				return err
			}
		}
	}
	in.at = nil
	if doubt := in.log.doubt(); doubt != nil {
		return in.doubtBlock(doubt, "")
	}
	return in.conclude(ctx)
}

// takePage returns to the run's tab, or else opens or rebuilds one.
func (in *invocation) takePage(ctx context.Context) error {
	s := in.session
	launch, err := in.launch()
	if err != nil {
		return err
	}
	launch.Relayed = in.access.Certificates != ""
	if s.page != nil {
		if tab, err := s.page.Context.Tab(); err != nil || s.launch != launch || s.page.Context.Access() != in.access || !tab.Responsive(ctx, 5*time.Second) {
			s.closePage()
			in.markCalled()
		}
	}
	fresh := s.page == nil
	if fresh {
		if err := in.openPage(ctx, launch); err != nil {
			return err
		}
	}
	s.page.Attach(in.rules(), ledger{in})
	in.listen()
	switch {
	case in.log.anchor == nil:
		return in.start(ctx, fresh)
	case fresh:
		return in.rebuild(ctx)
	}
	return in.preflight(ctx)
}

func (in *invocation) launch() (l browser.Launch, err error) {
	machine, wish := in.request.Machine, in.request.Headless
	if in.request.CDP != "" {
		return browser.Launch{CDP: in.request.CDP}, nil
	}
	l = browser.Launch{Headless: in.task.Constraints.Headless, NoSandbox: machine.NoSandbox}
	switch {
	case wish != nil && (*wish || machine.Display != ""):
		l.Headless = *wish
	case l.Headless && wish == nil:
	case machine.Display == "":
		l.Headless = true
		in.note("running headless, since there is no display")
	case machine.Headless:
		l.Headless = true
		in.note("running headless, since HEADLESS is set")
	}
	if !l.Headless {
		l.Display = machine.Display
	}
	l.Path, err = browser.Find(machine.Browser, l.Headless)
	if shell, noShell := browser.Find(machine.Browser, true); err != nil && noShell == nil {
		in.note("running headless, since the only browser here has no window")
		return browser.Launch{Path: shell, Headless: true, NoSandbox: l.NoSandbox}, nil
	}
	return l, err
}

func (in *invocation) openPage(ctx context.Context, launch browser.Launch) (err error) {
	s := in.session
	if s.browser, err = in.runner.browser(ctx, launch); err != nil {
		return err
	}
	viewport := defaultViewport
	if in.task.Session.Viewport != nil {
		viewport = *in.task.Session.Viewport
	}
	s.launch = launch
	s.page, err = step.Open(ctx, s.browser, browser.Options{Width: viewport.Width, Height: viewport.Height, Access: in.access}, in.rules())
	return err
}

func (in *invocation) rules() step.Rules {
	task := in.task
	return step.Rules{
		Allow:       safety.NewAllowlist(task.AllowedDomains),
		StartURL:    task.StartURL,
		HoldWrites:  task.SideEffectPolicy.HoldWrites || in.consent.withheld,
		Messaging:   task.SiteProfile == schema.MessagingSite,
		SettleLimit: time.Duration(task.Session.WaitAfterNavigationMS) * time.Millisecond,
		Secrets:     in.session.masker,
		Dir:         in.dir(),
		Folder:      in.bundle.Path,
	}
}

func (in *invocation) profile() schema.Profile {
	if in.request.Profile != "" {
		return in.request.Profile
	}
	return in.task.ExecutionProfile
}

// start opens the first page, signs in where the task says how, and takes the first anchor.
func (in *invocation) start(ctx context.Context, fresh bool) error {
	s := in.session
	if fresh {
		if err := in.restoreLogin(ctx); err != nil {
			return err
		}
	}
	if s.setupAt < 0 {
		if err := in.openAddress(ctx, in.task.StartURL); err != nil {
			return err
		}
	}
	if err := in.understand(ctx); err != nil {
		return err
	}
	if err := in.signIn(ctx, false); err != nil {
		return err
	}
	a, err := in.takeAnchor(ctx, nil)
	if err != nil {
		return err
	}
	if a.Wall || a.Tabs[a.Current] == "" {
		a.Tabs[a.Current], a.Wall = in.task.StartURL, false
	}
	s.atStart = true
	return in.log.write(entry{Anchor: a}, false)
}

// openAddress loads a page that no step of the task asks for.
func (in *invocation) openAddress(ctx context.Context, address string) error {
	u := unit{key: startKey, step: schema.Step{ID: startKey, Action: schema.ActNavigate, Target: schema.Target{URL: address}}}
	in.introduce(u)
	s := in.session
	job := &step.Job{Key: u.key, Step: u.step}
	// A page that sends a form as it loads may be waiting for its confirmation.
	if s.job != nil && s.job.Key == startKey && s.job.Step.Target.URL == address && waitsForConsent(s.job) {
		job = s.job
	}
	previous := s.job
	s.job = job
	result, err := in.attempts(ctx, job, in.profile())
	if err != nil {
		return err
	}
	if f := job.Report.Failure; f != nil {
		// A sign-in page may come with status 401 or 403, and setup knows what to do with it.
		if wall, _ := in.wall(ctx); wall == "" || f.Category != schema.NavigationFailed {
			return in.blockAt(u, f, result)
		}
	}
	s.job = previous
	if in.log.effectOf(startKey) != nil {
		return in.log.write(entry{Withdraw: startKey}, false)
	}
	return nil
}

func waitsForConsent(job *step.Job) bool {
	return job.Report.Failure != nil && job.Report.Failure.Category == schema.ConfirmationRequired
}

// wall returns what kind of sign-in the page asks for, if it answers at all.
func (in *invocation) wall(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, lookLimit)
	defer cancel()
	return in.session.page.Wall(ctx)
}

// conclude checks the success criteria.
func (in *invocation) conclude(ctx context.Context) error {
	var failed *block
	for _, c := range in.task.SuccessCriteria {
		result := schema.CriterionResult{Text: c.Text, Status: schema.Unchecked}
		if c.Verify != nil {
			verify, err := c.Verify.Expand(in.lookUp(unit{}))
			if err != nil {
				return &block{category: schema.VerificationFailed, question: fmt.Sprintf("The criterion %q cannot be checked: %v.", c.Text, err)}
			}
			// Once the run has failed, the other criteria get one look.
			report, err := in.session.page.Judge(ctx, verify, failed != nil)
			if err != nil {
				return err
			}
			result.Status, result.Evidence = schema.Passed, report.Evidence
			if f := report.Failure; f != nil && f.Draft != nil {
				return in.blockAt(unit{}, f, schema.StepResult{})
			} else if f != nil {
				result.Status = schema.Failed
				if failed == nil {
					failed = &block{category: f.Category, question: fmt.Sprintf("Every step has ended, but the criterion %q does not hold: %s.", c.Text, f.Message)}
				}
			}
		}
		in.end.Criteria = append(in.end.Criteria, result)
	}
	if b := in.qaFailures(); b != nil {
		return b
	}
	if failed != nil {
		return failed
	}
	if f, err := in.session.page.Pending(ctx); err != nil {
		return err
	} else if f != nil {
		return in.blockAt(unit{}, f, schema.StepResult{})
	}
	return in.keepEvidence(ctx)
}

// qaFailures returns the blocker of a qa run that has gone on after failed steps.
func (in *invocation) qaFailures() *block {
	var b *block
	var failures []string
	for _, key := range in.log.order {
		if r := in.log.steps[key].Result; r.Status == schema.Failed && r.Action != schema.ActEach {
			failures = append(failures, fmt.Sprintf("%s (%s)", key, r.Message))
			if b == nil {
				b = &block{category: r.Category, stepID: r.ID, next: in.command("exec")}
			}
		}
	}
	if b != nil {
		b.question = fmt.Sprintf("Failed steps, %d in all: %s.", len(failures), listed(failures))
	}
	return b
}

// sameDocumentAddress compares two addresses without their fragments.
func sameDocumentAddress(a, b string) bool {
	addresses := []string{a, b}
	for i, address := range addresses {
		if u, err := url.Parse(address); err == nil && !strings.HasPrefix(u.Fragment, "/") && !strings.HasPrefix(u.Fragment, "!") {
			u.Fragment, u.RawFragment = "", ""
			addresses[i] = u.String()
		}
	}
	return step.SameURL(addresses[0], addresses[1])
}

func isOneOf(action schema.Action, actions ...schema.Action) bool {
	return slices.Contains(actions, action)
}
