package cdp

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"webworks/internal/browser"
	"webworks/internal/browser/rpc"
)

// emptyLimit is how long it may take to clear up on a browser's own disk.
const emptyLimit = 5 * time.Second

const (
	makeFileInput = `() => Object.assign(document.createElementNS("http://www.w3.org/1999/xhtml", "input"), {type: "file"})`
	// A snap may learn the size of a file that it cannot read.
	holdsFile = `function (size, modified) {
		const [file] = this.files;
		if (file?.size !== size || Math.abs(file.lastModified - modified) > 1) return false;
		return file.slice(0, 1).arrayBuffer().then(() => true, () => false);
	}`
)

// fileVersion is a local file as it was at one time. modified is in milliseconds since 1970.
type fileVersion struct {
	path           string
	size, modified int64
}

func (r *realm) Reach(ctx context.Context, path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", &browser.CopyError{Cause: err}
	}
	c, version := r.session.tab.context, fileVersion{path, info.Size(), info.ModTime().UnixMilli()}
	if copied, has := c.onTheirDisk.Load(version); has {
		return copied.(string), nil
	}
	if info.IsDir() {
		return path, nil
	}
	if seen, err := r.sees(ctx, version); seen || err != nil {
		return path, err
	}
	copied, err := c.browser.copyOver(ctx, path)
	if err != nil && c.life.Err() == nil {
		return "", &browser.CopyError{Cause: err}
	} else if err != nil {
		return "", c.life.Err()
	}
	c.onTheirDisk.Store(version, copied)
	return copied, nil
}

// sees reports whether the browser finds that very file at its path.
func (r *realm) sees(ctx context.Context, file fileVersion) (seen bool, err error) {
	input, err := r.newFileInput(ctx)
	if err != nil {
		return false, err
	}
	defer r.send(proto.RuntimeReleaseObject{ObjectID: input.id})
	err = input.choose(ctx, file.path)
	if _, refused := errors.AsType[*rpc.Refusal](err); refused {
		return false, nil
	} else if err != nil {
		return false, err
	}
	err = input.call(ctx, &seen, holdsFile, file.size, file.modified)
	return seen, err
}

// copyOver puts a local file on the browser's own disk, and returns its path there.
func (b *chromium) copyOver(ctx context.Context, path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	carrier, err := b.newCourier(ctx)
	if err != nil {
		return "", err
	}
	defer carrier.close()
	theirs := filepath.Join(b.place.theirs, "uploads", rand.Text(), filepath.Base(path))
	return theirs, carrier.write(ctx, theirs, file)
}

// emptyFiles takes the context's files off the browser's own disk.
func (c *browserContext) emptyFiles() {
	var paths []string
	for _, path := range c.onTheirDisk.Range {
		paths = append(paths, path.(string))
	}
	c.onTheirDisk.Clear()
	if len(paths) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), emptyLimit)
	defer cancel()
	carrier, err := c.browser.newCourier(ctx)
	if err != nil {
		return // The browser has gone.
	}
	defer carrier.close()
	for _, path := range paths {
		carrier.empty(ctx, path)
	}
}

// fileInput is one that is in no document's tree, so that no page learns of it.
type fileInput struct {
	realm *realm
	id    proto.RuntimeRemoteObjectID
}

func (r *realm) newFileInput(ctx context.Context) (fileInput, error) {
	var made struct{ Result handle }
	err := r.call(makeFileInput, "", "").Wait(ctx, &made)
	return fileInput{r, made.Result.ObjectID}, rpc.GoneIfRefused(err)
}

// choose gives the input a file of the browser's disk.
func (i fileInput) choose(ctx context.Context, path string) error {
	return i.realm.send(proto.DOMSetFileInputFiles{Files: []string{path}, ObjectID: i.id}).Wait(ctx, nil)
}

// call runs a function with the input as its this, and decodes what that returns or promises.
func (i fileInput) call(ctx context.Context, result any, function string, arguments ...any) error {
	values := make([]map[string]any, len(arguments))
	for n, argument := range arguments {
		values[n] = map[string]any{"value": argument}
	}
	return readValue(ctx, i.realm.send(command{proto.RuntimeCallFunctionOn{}.ProtoReq(), map[string]any{
		"functionDeclaration": function, "objectId": i.id, "arguments": values, "awaitPromise": true,
	}}), result)
}
