package bidi

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"unicode/utf8"

	"webworks/internal/browser"
	"webworks/internal/browser/rpc"
)

var buttons = map[browser.Button]int{browser.Left: 0, browser.Right: 2}

// namedKeys has the characters that stand for keys in WebDriver.
var namedKeys = map[string]rune{
	"Backspace": 0xE003, "Tab": 0xE004, "Enter": 0xE006, "Shift": 0xE008, "Control": 0xE009, "Alt": 0xE00A,
	"Escape": 0xE00C, "PageUp": 0xE00E, "PageDown": 0xE00F, "End": 0xE010, "Home": 0xE011, "ArrowLeft": 0xE012,
	"ArrowUp": 0xE013, "ArrowRight": 0xE014, "ArrowDown": 0xE015, "Insert": 0xE016, "Delete": 0xE017, "Meta": 0xE03D,
	"F1": 0xE031, "F2": 0xE032, "F3": 0xE033, "F4": 0xE034, "F5": 0xE035, "F6": 0xE036,
	"F7": 0xE037, "F8": 0xE038, "F9": 0xE039, "F10": 0xE03A, "F11": 0xE03B, "F12": 0xE03C,
}

// hands is a tab's mouse and keyboard.
type hands struct {
	mu sync.Mutex
	// last is closed once the latest input has been sent.
	last chan struct{}

	// Only the goroutine whose turn it is uses the rest. keys and mouse are the actions that are still to be sent, with
	// a pause in one for each action of the other.
	at          browser.Point
	keys, mouse []object
	// Shift is down because the input holds it, or for one character.
	holdsShift, lentShift bool
}

func (t *tab) Input(ctx context.Context, input ...browser.Input) error {
	h, done := &t.hands, make(chan struct{})
	h.mu.Lock()
	earlier := h.last
	h.last = done
	h.mu.Unlock()
	var err error
	t.context.life.Go(func() {
		defer close(done)
		if earlier != nil {
			<-earlier
		}
		err = t.play(context.WithoutCancel(ctx), input)
	})
	select {
	case <-done:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// play sends as much of the input in one command as the protocol has actions for.
func (t *tab) play(ctx context.Context, input []browser.Input) (err error) {
	for _, one := range input {
		if err = t.add(ctx, one); err != nil {
			break
		}
	}
	return cmp.Or(err, t.perform(ctx))
}

func (t *tab) add(ctx context.Context, input browser.Input) error {
	h := &t.hands
	switch in := input.(type) {
	case browser.MouseMove:
		h.move(in.To)
		if in.Held != "" {
			return t.checkDrag(ctx)
		}
	case browser.MouseDown:
		h.button("pointerDown", in)
	case browser.MouseUp:
		if in.Clicks == 0 {
			return t.releaseIdly(ctx, in)
		}
		h.button("pointerUp", browser.MouseDown(in))
	case browser.KeyDown:
		return h.key("keyDown", in)
	case browser.KeyUp:
		return h.key("keyUp", browser.KeyDown(in))
	case browser.InsertText:
		return t.insert(ctx, in.Text)
	case browser.FileDrag:
		return browser.NoFileDrag
	case browser.CancelDrag:
		// A native drag never drops.
	default:
		panic(fmt.Sprintf("%T is not a kind of input", input))
	}
	return nil
}

var pause = object{"type": "pause"}

func (h *hands) point(action object) {
	h.keys, h.mouse = append(h.keys, pause), append(h.mouse, action)
}

func (h *hands) move(to browser.Point) {
	if to == h.at {
		// Firefox skips a move to the same place, and would count the next click with the last as a double one.
		h.point(object{"type": "pointerMove", "x": max(0, to.X-1), "y": to.Y})
	}
	h.at = to
	h.point(object{"type": "pointerMove", "x": to.X, "y": to.Y})
}

func (h *hands) button(action string, in browser.MouseDown) {
	if in.At != h.at {
		h.move(in.At)
	}
	h.point(object{"type": action, "button": buttons[in.Button]})
}

func (h *hands) key(action string, in browser.KeyDown) error {
	value := in.Key.Name
	if code, named := namedKeys[value]; named {
		value = string(code)
	} else if utf8.RuneCountInString(value) != 1 {
		return browser.NoKey
	}
	shifted := in.Modifiers&browser.Shift != 0
	if in.Key.Name == "Shift" {
		h.holdsShift = shifted
	}
	// A key has no modifiers of its own, so Shift is pressed for a character that needs it.
	needsShift := shifted && !h.holdsShift
	if needsShift && action == "keyDown" {
		h.strike(action, string(namedKeys["Shift"]))
		h.lentShift = true
	}
	h.strike(action, value)
	if h.lentShift && action == "keyUp" {
		h.strike(action, string(namedKeys["Shift"]))
		h.lentShift = false
	}
	return nil
}

func (h *hands) strike(action, key string) {
	h.keys, h.mouse = append(h.keys, object{"type": action, "value": key}), append(h.mouse, pause)
}

// perform sends the actions that have been added.
func (t *tab) perform(ctx context.Context) error {
	h := &t.hands
	sources := slices.DeleteFunc([]object{
		{"type": "key", "id": "keyboard", "actions": h.keys},
		{"type": "pointer", "id": "mouse", "actions": h.mouse},
	}, func(source object) bool {
		return !slices.ContainsFunc(source["actions"].([]object), func(a object) bool { return a["type"] != "pause" })
	})
	h.keys, h.mouse = nil, nil
	if len(sources) == 0 {
		return nil
	}
	return t.send("input.performActions", object{"actions": sources}).Ack(ctx)
}

// askDocuments calls a function of the adapter's script in each document of the tab, and reports whether any said yes.
func (t *tab) askDocuments(ctx context.Context, arguments ...object) (yes bool) {
	var calls []*rpc.Call
	t.context.browser.locked(func() {
		for _, f := range t.frames() {
			if f.realm != nil {
				calls = append(calls, f.realm.call(callAdapter, arguments...))
			}
		}
	})
	for _, r := range calls {
		value, _ := readValue(ctx, r) // A document that is gone has no say.
		yes = yes || string(value.Value) == "true"
	}
	return yes
}

// checkDrag fails where a move has begun a native drag.
func (t *tab) checkDrag(ctx context.Context) error {
	if err := t.perform(ctx); err != nil {
		return err
	}
	if t.askDocuments(ctx, text("tookDrag")) {
		return browser.NoNativeDrag
	}
	return nil
}

// releaseIdly lets a button go, and keeps the click that Firefox makes of that from the page.
func (t *tab) releaseIdly(ctx context.Context, in browser.MouseUp) error {
	t.askDocuments(ctx, text("swallow"), text("click"), boolean(true))
	defer t.askDocuments(ctx, text("swallow"), text("click"), boolean(false))
	t.hands.button("pointerUp", browser.MouseDown(in))
	return t.perform(ctx)
}

// insert follows the focus down through the frames, and has the last one put the text in.
func (t *tab) insert(ctx context.Context, inserted string) error {
	if err := t.perform(ctx); err != nil {
		return err
	}
	b := t.context.browser
	for focused := t.top.id; ; {
		var r *realm
		b.locked(func() {
			if f := b.frames[focused]; f != nil {
				r = f.realm
			}
		})
		if r == nil {
			return cmp.Or(t.context.life.Err(), browser.ErrGone)
		}
		value, err := readValue(ctx, r.call(callAdapter, text("insertText"), text(inserted)))
		var window struct{ Context browser.FrameID }
		if err != nil || value.Type != "window" || json.Unmarshal(value.Value, &window) != nil {
			return err
		}
		focused = window.Context
	}
}
