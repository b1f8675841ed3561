package bidi

import (
	_ "embed"
	"encoding/json"
	"strings"

	"webworks/internal/browser"
	"webworks/internal/browser/rpc"
)

const (
	sandbox = "webworks"
	// The isolated script's signals come on one channel, and the facts of the adapter's own scripts on another.
	signalChannel, factChannel = "signal", "fact"
)

// Each is a module with one function, which takes the fact channel.
var (
	//go:embed isolated.js
	isolatedScript string
	//go:embed main.js
	mainScript string
)

// preloads returns the commands that put a context's scripts, and the adapter's, in each of its documents.
func preloads(scripts browser.Scripts) []command {
	channel := func(name string) object { return object{"type": "channel", "value": object{"channel": name}} }
	run := func(module string) string { return "(" + strings.Replace(module, "\nexport ", "\n", 1) + ")(facts);\n" }
	return []command{
		{"script.addPreloadScript", object{
			"functionDeclaration": "(facts) => {" + run(mainScript) + scripts.Main + "\n}",
			"arguments":           []object{channel(factChannel)},
		}},
		{"script.addPreloadScript", object{
			"functionDeclaration": "(facts, signals) => {globalThis.webworksSignal = signals;" +
				run(isolatedScript) + scripts.Isolated + "\n}",
			"arguments": []object{channel(factChannel), channel(signalChannel)},
			"sandbox":   sandbox,
		}},
	}
}

type scriptMessage struct {
	Channel string
	Data    struct{ Value string }
	Source  struct{ Realm string }
}

// fact is what one of the adapter's scripts says.
type fact struct {
	Kind, Token, Title string
	entry
	Replaces, ByControl, ByItself, Elsewhere bool
}

func (f *frame) onMessage(e scriptMessage) {
	if e.Channel == signalChannel {
		f.emit(browser.Signal{Text: e.Data.Value})
		return
	}
	var said fact
	if err := json.Unmarshal([]byte(e.Data.Value), &said); err != nil {
		f.tab.context.life.End(rpc.Unreadable("report on a document", err))
		return
	}
	switch said.Kind {
	case "realm":
		f.onRealm(e.Source.Realm, said.Token)
	case "beacon":
		f.beacons = append(f.beacons[max(0, len(f.beacons)-keptBeacons):], said.URL)
	case "entry":
		f.tab.title = said.Title
		f.tab.history.visit(said.entry, said.Replaces)
	case "navigation":
		asked := browser.NavigationRequested{Frame: f.id, URL: said.URL, Elsewhere: said.Elsewhere}
		if said.ByControl {
			asked.Initiator = browser.ByControl
		} else if said.ByItself {
			asked.Initiator = browser.ByLoading
		}
		f.emit(asked)
	case "opens":
		f.tab.requested++
		f.emit(browser.TabRequested{URL: said.URL})
	case "mayOpen":
		f.tab.opensBlank = said.URL == ""
	}
}
