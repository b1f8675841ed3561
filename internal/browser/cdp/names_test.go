package cdp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"webworks/internal/browser"
	"webworks/internal/browser/cdp"
	"webworks/internal/dev/fixtures/integration"
	"webworks/internal/page"
)

var interactiveRoles = strings.Fields(`button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio
	option radio searchbox slider spinbutton switch tab textbox treeitem`)

// Chromium has roles of its own where ARIA has none. A person would write these.
var rolesOutsideARIA = map[string]string{
	"DisclosureTriangle": "button", "DisclosureTriangleGrouped": "button",
	"Date": "textbox", "DateTime": "textbox", "InputTime": "textbox", "ColorWell": "textbox",
}

// ourView gives the role and name of each argument, or null for one that the browser keeps from scripts.
const ourView = `function (...nodes) {
	const all = new Set(allElements());
	return duringLook(() => nodes.map((el) => all.has(el)
		? {role: roleOf(el), name: nameOf(el), html: el.outerHTML.replace(/\s+/g, " ").slice(0, 200)} : null));
}`

type openGate struct{}

func (openGate) Allows(string) bool { return true }
func (openGate) Hold(w *page.Write) {
	go func() { _ = w.Release(context.Background(), page.Follow{}) }()
}
func (openGate) Sent(*page.Write) {}

// spy notes the script and the tab of the latest context, which package page keeps to itself.
type spy struct {
	browser.Browser
	script string
	tab    browser.Tab
}

func (s *spy) NewContext(ctx context.Context, options browser.Options) (browser.Context, error) {
	s.script = options.Scripts.Isolated
	handle := options.Handler
	options.Handler = func(tab browser.Tab, event browser.Event) {
		if _, opened := event.(browser.TabOpened); opened {
			s.tab = tab
		}
		handle(tab, event)
	}
	return s.Browser.NewContext(ctx, options)
}

// comparison counts the interactive elements on which we agree with Chromium's accessibility tree.
type comparison struct {
	t               *testing.T
	ctx             context.Context
	tab             *page.Tab
	tabs            *page.Context
	spy             *spy
	pages, elements int
	differences     []string
}

func launch(t *testing.T) browser.Browser {
	t.Helper()
	integration.Test(t)
	path, err := browser.Find(os.Getenv("WEBWORKS_BROWSER"), true)
	if err != nil {
		t.Fatal(err)
	}
	launch := browser.Launch{Path: path, Headless: true, NoSandbox: os.Getenv("WEBWORKS_NO_SANDBOX") != ""}
	b, err := cdp.Start(t.Context(), launch, "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(b.Close)
	return b
}

func TestRolesAndNamesAgreeWithChromium(t *testing.T) {
	spy := &spy{Browser: launch(t)}
	b := page.New(spy)
	for name, visit := range pageSets {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
			defer cancel()
			c := &comparison{t: t, ctx: ctx, spy: spy}
			tabs, err := b.NewContext(ctx, page.Options{Width: 1280, Height: 800, Gate: openGate{}})
			c.check(err)
			defer tabs.Close()
			c.tabs = tabs
			c.tab, err = tabs.Tab()
			c.check(err)
			visit(c)
			slices.Sort(c.differences)
			agreed := c.elements - len(c.differences)
			t.Logf("%d of %d elements on %d pages agree\n%s",
				agreed, c.elements, c.pages, strings.Join(slices.Compact(c.differences), "\n"))
			if agreed*100 < c.elements*99 {
				t.Error("want at least 99%")
			}
		})
	}
}

func (c *comparison) check(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

type params = map[string]any

func (c *comparison) call(method string, p params, result any) {
	c.t.Helper()
	c.check(cdp.Send(c.spy.tab, method, p)(c.ctx, result))
}

// run evaluates an expression in the page's own world, and waits for its promise.
func (c *comparison) run(expression string) (value any) {
	c.t.Helper()
	c.check(cdp.Evaluate(c.ctx, c.spy.tab, "Runtime.evaluate", params{"expression": expression}, &value))
	return value
}

func (c *comparison) await(condition string) {
	c.t.Helper()
	c.run(`(async () => { while (!(` + condition + `)) await new Promise(requestAnimationFrame) })()`)
}

// open loads a page, and waits until it has what each CSS selector matches.
func (c *comparison) open(url string, selectors ...string) {
	c.t.Helper()
	before := c.tab.Document().Serial
	failure, err := c.tab.Navigate(c.ctx, url)
	c.check(err)
	for changed := c.tabs.Changed(); c.tab.Document().Serial == before; changed = c.tabs.Changed() {
		select {
		case <-changed:
		case <-c.ctx.Done():
			c.t.Fatalf("%s was never shown", url)
		}
	}
	if status := c.tab.Document().Status; failure != "" || status >= 400 {
		c.t.Fatalf("%s: %d %s", url, status, failure)
	}
	c.await(`document.readyState === "complete"`)
	for _, selector := range selectors {
		c.await(fmt.Sprintf("document.querySelector(%q)", selector))
	}
}

// compare counts each element of the top document that either side calls interactive.
func (c *comparison) compare() {
	c.t.Helper()
	// Both sides must see one page, so its scripts stand still meanwhile.
	c.run(`new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))`)
	c.call("Emulation.setScriptExecutionDisabled", params{"value": true}, nil)
	defer c.call("Emulation.setScriptExecutionDisabled", params{"value": false}, nil)
	theirs, before := c.chromiumsView(), c.elements
	for i, our := range c.ourView(theirs) {
		their := theirs[i]
		if our == nil ||
			!slices.Contains(interactiveRoles, their.Role) && !slices.Contains(interactiveRoles, our.Role) {
			continue
		}
		c.elements++
		if our.Role != their.Role || our.Name != their.Name {
			c.differences = append(c.differences, fmt.Sprintf("Chromium: %s %q, ours: %s %q, for %s",
				their.Role, their.Name, our.Role, our.Name, our.HTML))
		}
	}
	if c.pages++; c.elements == before {
		c.t.Errorf("%s has nothing to compare", c.tab.URL())
	}
}

type view struct {
	Role, Name, HTML string
	node             int
}

func (c *comparison) chromiumsView() (views []view) {
	var tree struct {
		Nodes []struct {
			Ignored          bool
			Role, Name       struct{ Value string }
			BackendDOMNodeID int
		}
	}
	c.call("Accessibility.getFullAXTree", params{}, &tree)
	for _, n := range tree.Nodes {
		role := n.Role.Value
		if n.Ignored || n.BackendDOMNodeID == 0 || role == "StaticText" || role == "InlineTextBox" {
			continue
		}
		if ours, own := rolesOutsideARIA[role]; own {
			role = ours
		}
		name := strings.Join(strings.Fields(n.Name.Value), " ")
		views = append(views, view{Role: role, Name: name, node: n.BackendDOMNodeID})
	}
	return views
}

// ourView runs the page script in a world of its own, with ourView in place of its entry point.
func (c *comparison) ourView(theirs []view) (ours []*view) {
	var world struct{ ExecutionContextID int }
	c.call("Page.createIsolatedWorld", params{"frameId": c.spy.tab.Frame(), "worldName": "comparison"}, &world)
	calls := make([]func(context.Context, any) error, len(theirs))
	for i, their := range theirs {
		calls[i] = cdp.Send(c.spy.tab, "DOM.resolveNode",
			params{"backendNodeId": their.node, "executionContextId": world.ExecutionContextID})
	}
	arguments := make([]map[string]any, len(theirs))
	for i, wait := range calls {
		var node struct{ Object struct{ ObjectID string } }
		arguments[i] = params{"value": nil}
		if wait(c.ctx, &node) == nil && node.Object.ObjectID != "" {
			arguments[i] = map[string]any{"objectId": node.Object.ObjectID}
		}
	}
	script := c.spy.script[:strings.LastIndex(c.spy.script, "install(")] + "return " + ourView + "\n})()"
	c.check(cdp.Evaluate(c.ctx, c.spy.tab, "Runtime.callFunctionOn", params{
		"functionDeclaration": "function (...nodes) { return " + script + "(...nodes) }",
		"executionContextId":  world.ExecutionContextID, "arguments": arguments,
	}, &ours))
	return ours
}

// post sends names and values from the page, with its token against forgery.
func (c *comparison) post(path string, fields ...string) {
	c.t.Helper()
	list, err := json.Marshal(slices.Collect(slices.Chunk(fields, 2)))
	c.check(err)
	if c.run(fmt.Sprintf(`{
		const body = new URLSearchParams(%s);
		for (const token of document.querySelectorAll("input[name*=csrf]")) body.set(token.name, token.value);
		fetch(%q, {method: "POST", body}).then((r) => r.ok);
	}`, list, path)) != true {
		c.t.Fatalf("POST %s failed", path)
	}
}
