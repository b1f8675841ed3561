package page

import (
	"context"

	"github.com/segmentio/encoding/json"
)

// Call runs a function of the page script, which js/api.js lists, and decodes what it returns.
func (w *World) Call(ctx context.Context, name string, argument, result any) error {
	data, err := json.Marshal(argument)
	if err != nil {
		return err
	}
	data, err = w.realm.Call(name, data).Wait(ctx)
	if err != nil || result == nil || len(data) == 0 {
		return err
	}
	return json.Unmarshal(data, result)
}

// Tell is Call without waiting. Later calls to the same document run after it.
func (w *World) Tell(name string, argument any) {
	// Only an argument that cannot be encoded as JSON could fail.
	if data, err := json.Marshal(argument); err == nil {
		w.realm.Call(name, data)
	}
}
