package step

import (
	"time"

	"webworks/internal/page/script"
	"webworks/internal/step/failure"
	"webworks/internal/step/locate"
	"webworks/schema"
)

// emptyRest is how long a page must have been at rest for a list to count as empty before the step's time is up.
const emptyRest = 2 * time.Second

func mayBeEmpty(s schema.Step) bool {
	return s.Verify != nil && s.Verify.MinResults != nil && *s.Verify.MinResults == 0
}

// awaitItems waits until the target has an item, or the page shows that it will have none. A list that is still
// loading looks just like an empty one.
func awaitItems(a *attempt) (none bool, err error) {
	var since time.Time
	err = a.until(func() error {
		if has, err := hasItems(a); has || err != nil {
			return err
		}
		still, idle := restOfPage(a)
		if !still || since.IsZero() {
			since = time.Now()
		}
		// A page with a clock is never still, so at the end it is enough that nothing is under way.
		if none = time.Since(since) >= emptyRest || idle && a.expired(); none {
			return nil
		}
		return failure.New(schema.Timeout,
			"the target matches nothing, but the page is still at work, so the list may not be empty")
	})
	return none, err
}

func hasItems(a *attempt) (bool, error) {
	locator := a.locator()
	// Elements that only resemble those of an earlier run are not items.
	locator.Healer = nil
	l, err := locator.All(a.ctx, script.WantsAny, locate.Preparation{})
	if failure.IsMiss(err) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	items, _, err := readItems(a, l.Elements)
	return len(items) > 0, err
}

// extractNothing gives the empty list, once the rest of the step's verify holds.
func extractNothing(a *attempt) error {
	a.results = 0
	return a.conclude(given(extracted(a, schema.Datum{List: []schema.Datum{}}, 0)))
}
