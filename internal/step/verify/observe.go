package verify

import (
	"context"
	"slices"

	"webworks/internal/page"
	"webworks/internal/page/script"
	"webworks/internal/step/frames"
	"webworks/internal/step/locate"
	"webworks/schema"
)

// Facts are what a condition is judged by: one observation of all frames, and what the step has brought in.
type Facts struct {
	URL, Title string
	Parsing    bool
	Status     int
	Work       script.Work
	// Invalid are the fields that are marked so, where the page was let react.
	Invalid []page.InvalidField
	// Target is nil where none was asked for, or it is gone.
	Target *script.TargetState

	// The caller of Observe adds these. Fetched are the requests of the pages that an extraction has left behind.
	Activity page.Activity
	Fetched  []page.Request
	File     *schema.File
	Results  int
	Data     *schema.Datum

	// texts says whether each of the condition's texts is visible, and counts how many elements each query matches.
	texts  []bool
	counts []int
	// whole is false where a frame could not be asked, so that nothing is known to be absent.
	whole bool
}

// Probe is what an observation asks for beyond the condition's own needs.
type Probe struct {
	Target page.Element
	// React lets the page react to the input first, which disarms the guards: the top frame's, the
	// target's, and those of Armed.
	React bool
	Armed []*page.World
	// Entered is the key of the step whose value the target holds, to be checked again before its
	// form is sent. Secret says that the value is one.
	Entered string
	Secret  bool
	// Edits lets the input change what earlier steps entered in the target, and Popup in any field.
	Edits, Popup bool
	// Made is the observation of a page with no frames, where another call has brought it.
	Made *script.Observation
}

// Observe gathers the facts that the condition and the probe need.
func (c *Condition) Observe(ctx context.Context, in *page.Context, p Probe) (*Facts, error) {
	tallies := make([]locate.Tally, len(c.queries))
	for i, q := range c.queries {
		tallies[i] = q.Tally()
	}
	needsFrames := len(c.texts)+len(c.queries) > 0 || p.Target.World != nil && frames.Inner(p.Target.World)
	var f *Facts
	whole, err := frames.Walk(ctx, in, func(ctx context.Context, v frames.Visit) ([]script.FrameState, error) {
		o, err := c.observeOne(ctx, p, v)
		if err != nil {
			return nil, err
		}
		f = f.with(o)
		for i, finds := range o.Queries {
			if v.Reachable || c.queries[i].Presence != script.AsVisible {
				tallies[i].Add(v.World, finds)
			}
		}
		if !needsFrames {
			return nil, nil
		}
		return o.Frames, nil
	})
	if err != nil {
		return nil, err
	}
	f.whole = whole
	for _, tally := range tallies {
		count, err := tally.Count()
		if err != nil {
			return nil, err
		}
		f.counts = append(f.counts, count)
	}
	return f, nil
}

// Request returns what the condition asks of a document that holds the target.
func (c *Condition) Request() *script.ObserveRequest {
	request := &script.ObserveRequest{
		Texts:  c.texts,
		Target: &script.TargetRequest{Attributes: c.attributes, Text: c.needsText},
	}
	for _, q := range c.queries {
		request.Queries = append(request.Queries, q.Query)
	}
	return request
}

func (c *Condition) observeOne(ctx context.Context, p Probe, v frames.Visit) (script.Observation, error) {
	holdsTarget := v.World == p.Target.World
	if holdsTarget && p.Made != nil {
		return *p.Made, nil
	}
	request := c.Request()
	request.React = p.React && (holdsTarget || !frames.Inner(v.World) || slices.Contains(p.Armed, v.World))
	request.Owners = v.Owners
	request.Target.Ref, request.Target.Entered, request.Target.Secret = p.Target.Ref, p.Entered, p.Secret
	switch {
	case !holdsTarget:
		request.Target = nil
	case p.Popup:
		request.Edited = new(0)
	case p.Edits:
		request.Edited = &p.Target.Ref
	}
	return script.Observe(ctx, v.World, *request)
}

// with adds one document to the facts. The first is the top frame's, and f is then nil.
func (f *Facts) with(o script.Observation) *Facts {
	if f == nil {
		return &Facts{
			URL: o.URL, Title: o.Title, Parsing: o.Parsing, Status: o.Status,
			Work: o.Work, Invalid: o.Invalid, Target: o.Target, texts: o.Texts,
		}
	}
	for i, holds := range o.Texts {
		f.texts[i] = f.texts[i] || holds
	}
	if o.Target != nil {
		f.Target = o.Target
	}
	f.Invalid = append(f.Invalid, o.Invalid...)
	f.Work.Requests += o.Work.Requests
	f.Work.Timers = append(f.Work.Timers, o.Work.Timers...)
	f.Work.Undoable = append(f.Work.Undoable, o.Work.Undoable...)
	if soonest := o.Work.Soonest; soonest >= 0 && (f.Work.Soonest < 0 || soonest < f.Work.Soonest) {
		f.Work.Soonest = soonest
	}
	return f
}
