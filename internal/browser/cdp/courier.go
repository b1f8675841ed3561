package cdp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"webworks/internal/browser"
)

// pieceSize keeps a message under the megabyte that some relays allow.
const pieceSize = 512 << 10

// These run with a file input as their this. Bytes travel as base64.
const (
	readPiece = `function (start, end) {
		return new Promise((resolve, reject) => {
			const reader = new FileReader();
			reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
			reader.onerror = () => reject(reader.error);
			reader.readAsDataURL(this.files[0].slice(start, end));
		});
	}`
	addPiece = `function (piece) {
		const text = atob(piece), bytes = new Uint8Array(text.length);
		for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
		(this.pieces ??= []).push(new Blob([bytes]));
	}`
	savePieces = `function (name) {
		const href = URL.createObjectURL(new Blob(this.pieces ?? [], {type: "application/octet-stream"}));
		Object.assign(document.createElement("a"), {href, download: name}).click();
	}`
)

// courier carries files to and from a browser's own disk, for which the protocol has no command. It is a blank tab in
// a context of its own, which reads a file through a file input, and writes one by downloading it.
type courier struct {
	context *browserContext
	realm   *realm
	// events has those of the courier's realm and downloads.
	events chan browser.Event
}

func (b *chromium) newCourier(ctx context.Context) (*courier, error) {
	c := &courier{events: make(chan browser.Event, 16)}
	// A script makes the browser create its world.
	opened, err := b.NewContext(ctx, browser.Options{Handler: c.handle, Scripts: browser.Scripts{Isolated: "0"}})
	if err != nil {
		return nil, err
	}
	c.context = opened.(*browserContext)
	c.context.isCourier.Store(true)
	var created browser.RealmCreated
	if _, err = opened.NewTab(ctx); err == nil {
		created, err = await[browser.RealmCreated](ctx, c)
	}
	if err != nil {
		c.close()
		return nil, err
	}
	c.realm = created.Realm.(*realm)
	return c, nil
}

func (c *courier) close() { c.context.Close() }

func (c *courier) handle(_ browser.Tab, event browser.Event) {
	switch event.(type) {
	case browser.RealmCreated, browser.DownloadStarted, browser.DownloadEnded:
		select {
		case c.events <- event:
		default: // Nobody waits for them any more.
		}
	}
}

// await returns the courier's next event of a type.
func await[E browser.Event](ctx context.Context, c *courier) (none E, err error) {
	for {
		select {
		case event := <-c.events:
			if e, is := event.(E); is {
				return e, nil
			}
		case <-c.context.life.Done():
			return none, c.context.life.Err()
		case <-ctx.Done():
			return none, context.Cause(ctx)
		}
	}
}

// read copies a file of the browser's disk.
func (c *courier) read(ctx context.Context, path string, to io.Writer) error {
	input, err := c.realm.newFileInput(ctx)
	if err == nil {
		err = input.choose(ctx, path)
	}
	if err != nil {
		return err
	}
	for start := 0; ; start += pieceSize {
		var piece []byte
		if err := input.call(ctx, &piece, readPiece, start, start+pieceSize); err != nil {
			return err
		}
		if _, err := to.Write(piece); err != nil || len(piece) < pieceSize {
			return err
		}
	}
}

// write makes or replaces a file on the browser's disk.
func (c *courier) write(ctx context.Context, path string, content io.Reader) error {
	input, err := c.realm.newFileInput(ctx)
	if err != nil {
		return err
	}
	for {
		var piece bytes.Buffer
		if _, err := piece.ReadFrom(io.LimitReader(content, pieceSize)); err != nil {
			return err
		}
		if piece.Len() == 0 {
			return c.save(ctx, input, path)
		}
		if err := input.call(ctx, nil, addPiece, piece.Bytes()); err != nil {
			return err
		}
	}
}

func (c *courier) save(ctx context.Context, input fileInput, path string) error {
	name := filepath.Base(path)
	err := c.context.send(proto.BrowserSetDownloadBehavior{
		Behavior:         proto.BrowserSetDownloadBehaviorBehaviorAllow,
		BrowserContextID: c.context.id,
		DownloadPath:     filepath.Dir(path),
		EventsEnabled:    true,
	}).Wait(ctx, nil)
	if err == nil {
		err = input.call(ctx, nil, savePieces, name)
	}
	if err != nil {
		return err
	}
	started, err := await[browser.DownloadStarted](ctx, c)
	if err != nil {
		return err
	}
	ended, err := await[browser.DownloadEnded](ctx, c)
	switch {
	case err != nil:
		return err
	case ended.Path == "":
		return errors.New("the browser could not save it, and its disk may be full")
	case started.Name != name:
		c.empty(ctx, filepath.Join(filepath.Dir(path), started.Name))
		return fmt.Errorf("the browser would call it %q. Rename the file", started.Name)
	}
	return nil
}

// empty takes the content of a file off the browser's disk, where nothing can remove the file itself. It reports
// whether it could.
func (c *courier) empty(ctx context.Context, path string) bool {
	ctx, cancel := context.WithTimeout(ctx, emptyLimit)
	defer cancel()
	return c.write(ctx, path, strings.NewReader("")) == nil
}
