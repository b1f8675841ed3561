package runner

import (
	"context"
	"fmt"

	"webworks/internal/browser"
	"webworks/internal/step"
	"webworks/schema"
)

// understand looks at what the page is and offers. A page that does not answer fails its next step instead.
func (in *invocation) understand(ctx context.Context) error {
	explore := in.task.Mode == schema.Explore
	tab, err := in.session.page.Context.Tab()
	if err != nil || !in.task.Reasoning.UnderstandFirst && !explore || tab.Document().Loading != "" {
		return err
	}
	limited, cancel := context.WithTimeout(ctx, lookLimit)
	defer cancel()
	u, err := in.session.page.Understand(limited)
	if err != nil {
		return context.Cause(ctx)
	}
	if in.end.Understanding == nil {
		in.events(Event{Understanding: new(in.session.masker.MaskUnderstanding(u))})
	}
	if pages := in.end.Pages; explore && (len(pages) == 0 || pages[len(pages)-1].URL != u.URL) {
		in.end.Pages = append(in.end.Pages, u)
	}
	in.end.Understanding = &u
	return nil
}

func (in *invocation) picturesEveryStep() bool {
	capture := in.request.Capture
	return capture == "screenshots" || capture == "trace" || capture == "" && in.profile() == schema.Deep
}

func (in *invocation) beforeStep(ctx context.Context, u unit, _ *step.Job) error {
	if u.step.Sensitive {
		in.session.sensitive = in.session.document()
	}
	if in.profile() == schema.Deep {
		if err := in.understand(ctx); err != nil {
			return err
		}
	}
	if !in.picturesEveryStep() {
		return nil
	}
	_, err := in.picture(ctx, fmt.Sprintf("screenshots/%04d_pre.png", len(in.log.steps)))
	return err
}

func (in *invocation) afterStep(ctx context.Context, u unit, _ *step.Job, result schema.StepResult, moved bool) error {
	s := in.session
	if u.step.Sensitive {
		s.sensitive = s.document()
	}
	newPage := moved || in.end.Understanding != nil && !sameDocumentAddress(in.end.Understanding.URL, s.url())
	if newPage && (in.profile() != schema.Turbo || in.task.Mode == schema.Explore) {
		if err := in.understand(ctx); err != nil {
			return err
		}
	}
	rest := in.following(u)
	wanted := in.picturesEveryStep() && result.Status != schema.Skipped || result.Status == schema.Failed && in.picturesFailures()
	if !wanted || len(rest) > 0 && rest[0].Sensitive {
		return nil
	}
	_, err := in.picture(ctx, fmt.Sprintf("screenshots/%04d_post.png", len(in.log.steps)-1))
	return err
}

func (in *invocation) picturesFailures() bool {
	return in.request.Capture != "off" && in.request.Capture != "metadata"
}

// picture keeps a screenshot, unless the page shows a sensitive step's state or cannot be pictured.
// Only a file that cannot be written is an error.
func (in *invocation) picture(ctx context.Context, name string) (path string, err error) {
	s := in.session
	tab, err := s.page.Context.Tab()
	if err != nil || s.sensitive == s.document() || tab.Document().Loading != "" {
		return "", nil //nolint:nilerr // The next step meets a tab that is gone.
	}
	ctx, cancel := context.WithTimeout(ctx, snapshotLimit)
	defer cancel()
	shot, err := s.page.Picture(ctx)
	if err != nil {
		return "", nil //nolint:nilerr // As above.
	}
	return in.bundle.Write(name, shot)
}

// keepEvidence records the last page, where the task's output asks for that.
func (in *invocation) keepEvidence(ctx context.Context) (err error) {
	output := in.task.Output
	for _, field := range output.Fields {
		output.Evidence.Screenshot = output.Evidence.Screenshot || field == "evidence_screenshot"
	}
	if output.Evidence.Screenshot {
		if in.end.Screenshot, err = in.picture(ctx, "screenshots/final.png"); err != nil {
			return err
		} else if in.end.Screenshot == "" {
			in.note("no picture of the last page was kept: it shows a sensitive step, or does not answer")
		}
	}
	if !output.Evidence.DOMSnapshot {
		return nil
	}
	outline, err := in.session.page.Outline(ctx, browser.Element{})
	if err == nil {
		in.end.DOMSnapshot, err = in.bundle.Write("snapshots/final.yaml", []byte(outline))
	}
	return err
}
