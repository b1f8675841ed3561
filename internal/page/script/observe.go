package script

import (
	"context"

	"webworks/internal/page"
	"webworks/schema"
)

// ObserveRequest asks for all that a condition needs of one document.
type ObserveRequest struct {
	// React lets the page react to the input first.
	React bool `json:"react"`
	// Edited is the target of input that may rightly change what earlier steps entered.
	Edited  *int           `json:"edited,omitempty"`
	Texts   []Words        `json:"texts,omitempty"`
	Queries []Query        `json:"queries,omitempty"`
	Target  *TargetRequest `json:"target,omitempty"`
	Owners  []int          `json:"owners,omitempty"`
}

// TargetRequest asks for the state of one element.
type TargetRequest struct {
	Ref        int      `json:"ref"`
	Attributes []string `json:"attributes,omitempty"`
	Text       bool     `json:"text"`
	// Entered is the key of the step that has just put a value in it, and Secret says that the value is one.
	Entered string `json:"entered,omitempty"`
	Secret  bool   `json:"secret"`
}

// Observation is how a document stands. Texts, Queries and Frames answer the request's lists in order.
type Observation struct {
	URL, Title string
	Parsing    bool
	Status     int
	Work       Work
	// Invalid is listed only where the page was let react.
	Invalid []page.InvalidField
	Texts   []bool
	Target  *TargetState
	Queries [][]Found
	Frames  []FrameState
}

// Work is what the page may still do because of the step.
type Work struct {
	Requests int
	// Soonest is the shortest delay among its timers in milliseconds, or -1.
	Soonest float64
	// Timers are those of this step and of earlier ones.
	Timers []Timer
	// Asking holds the epochs for which some code still waits for an answer, or reads one.
	Asking []int
	// Writing holds those of them where that is the answer to a write.
	Writing []int
	// Undoable holds the epochs whose input a message on the page offers to undo.
	Undoable []int
}

// Words is a text to look for. At an end that is marked, a match must not split a word or a number.
type Words struct {
	Text      string `json:"text"`
	WordStart bool   `json:"wordStart,omitempty"`
	WordEnd   bool   `json:"wordEnd,omitempty"`
}

// Timer is work that a step's input has put off.
type Timer struct {
	Epoch int
	// Due is the time until it runs, in milliseconds.
	Due float64
	// Repeats is true for an interval, and for a timer that keeps setting itself.
	Repeats bool
	// Answered says that the answer to a write has set it, and Heeded that a change or a request came of that too.
	Answered, Heeded bool
}

// TimerWithin reports whether a timer of up to delay milliseconds is pending.
func (w Work) TimerWithin(delay float64) bool { return w.Soonest >= 0 && w.Soonest <= delay }

// TargetState answers a TargetRequest. Value is nil for an element that is not a field.
type TargetState struct {
	Label, Text, Checked, Expanded     string
	Value                              *string
	Password, Enabled, Focused, InView bool
	Selected                           []Option
	Attributes                         []*string
}

// Observe looks at one document, and asks it for a signal at its next change.
func Observe(ctx context.Context, w *page.World, request ObserveRequest) (Observation, error) {
	return call[Observation](ctx, w, "observe", request)
}

// Excerpt returns the beginning of the document's text.
func Excerpt(ctx context.Context, w *page.World) (string, error) {
	return call[string](ctx, w, "excerpt", nil)
}

// Complaints returns what the document shows that a refusal could have changed.
func Complaints(ctx context.Context, w *page.World) (page.Complaints, error) {
	return call[page.Complaints](ctx, w, "complaints", nil)
}

// Understand says what the document is and what it offers.
func Understand(ctx context.Context, w *page.World) (schema.Understanding, error) {
	return call[schema.Understanding](ctx, w, "understand", nil)
}

// Wall returns "password", "code", "captcha" or "qr" where the document asks to sign in.
func Wall(ctx context.Context, w *page.World) (string, error) {
	return call[string](ctx, w, "wall", nil)
}

// StepsStillEntered returns the keys of the steps whose values are still in their fields.
func StepsStillEntered(ctx context.Context, w *page.World) ([]string, error) {
	return call[[]string](ctx, w, "stepsStillEntered", nil)
}

// Outline returns the accessibility outline below root, or of its whole document where its Ref is 0.
func Outline(ctx context.Context, root page.Element) ([]page.OutlineNode, error) {
	return call[[]page.OutlineNode](ctx, root.World, "outline", object{"ref": root.Ref})
}

// Exposure is an area that a picture may have to mask: Always, or if its Text holds a secret.
type Exposure struct {
	Box    schema.Box
	Text   string
	Always bool
}

// Exposed returns the areas that a picture must mask and, with texts, all that show a text.
// Those out of view are left out, unless whole is set.
func Exposed(ctx context.Context, w *page.World, texts, whole bool) ([]Exposure, error) {
	return call[[]Exposure](ctx, w, "exposed", object{"texts": texts, "whole": whole})
}

// PageArea returns the whole document as a box of its viewport.
func PageArea(ctx context.Context, w *page.World) (schema.Box, error) {
	return call[schema.Box](ctx, w, "pageArea", nil)
}

// UncoveredBoxes returns the box of each element, or nil where something else is drawn over it.
func UncoveredBoxes(ctx context.Context, w *page.World, refs []int) ([]*schema.Box, error) {
	return call[[]*schema.Box](ctx, w, "uncoveredBoxes", object{"refs": refs})
}

// Markup returns an element's HTML, or its document's where its Ref is 0.
func Markup(ctx context.Context, el page.Element) (string, error) {
	return call[string](ctx, el.World, "markup", object{"ref": el.Ref})
}

// Anchor is a text near an element, by which the two can be found together.
type Anchor struct {
	// Tag is that of the text's own element. Up counts the ancestors from that to the first that holds both,
	// and Level those from the other element's parent.
	Tag, Text string
	Up, Level int
	Heading   bool
}

// Anchors returns the texts near an element, nearest first.
func Anchors(ctx context.Context, el page.Element) ([]Anchor, error) {
	return call[[]Anchor](ctx, el.World, "anchors", object{"ref": el.Ref})
}

// Details is all that the page says of one element.
type Details struct {
	Tag        string            `json:"tag"`
	Role       string            `json:"role"`
	Name       string            `json:"name"`
	Text       string            `json:"text"`
	Labels     []string          `json:"labels,omitempty"`
	Attributes map[string]string `json:"attributes"`
	// Before and After are the texts of its neighbours.
	Before    string     `json:"before"`
	After     string     `json:"after"`
	Ancestors []string   `json:"ancestors"`
	Box       schema.Box `json:"box"`
	// Index is its place among its siblings, from 0.
	Index int        `json:"index"`
	Path  []PathStep `json:"path,omitempty"`
	// InSeries says that a card beside its own has a like control, as "Edit Bo" is to "Edit Ann".
	InSeries bool `json:"in_series,omitempty"`
	// Item is the row, list item or dialog that it belongs to.
	Item *Item `json:"item,omitempty"`
}

// PathStep is one element on the way down to another. Place counts among siblings of its tag from
// 1, and is 0 where there is no other.
type PathStep struct {
	Tag, ID string
	Classes []string
	Place   int
}

// Item is a part of the page that holds an element.
type Item struct {
	Tag, Role, Name string
	// Lines are its first as a person reads them. Texts are those of its first nodes, as XPath reads them.
	Lines, Texts []string
}

// DetailsOf describes an element in full.
func DetailsOf(ctx context.Context, el page.Element) (*Details, error) {
	return callOnElement[Details](ctx, el.World, "details", object{"ref": el.Ref})
}

// Rest says whether a document could still change by itself.
type Rest struct {
	// Still says that it is as it was at the last such call, and has nothing under way.
	Still bool
	// Idle says that it has nothing under way, though it may have changed.
	Idle bool
	// NextTimer is the milliseconds until a timer that does not repeat is due, or -1.
	NextTimer float64
}

// ReadRest asks one document.
func ReadRest(ctx context.Context, w *page.World) (Rest, error) {
	return call[Rest](ctx, w, "rest", nil)
}
