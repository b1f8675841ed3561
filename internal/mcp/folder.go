package mcp

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"webworks/internal/host"
)

// rootsLimit is how long a client has to name its roots.
const rootsLimit = 5 * time.Second

// inFolder has the folder chosen before the first call, since a client can be asked for its roots no sooner.
func (s *server) inFolder(handle func(context.Context, *sdk.CallToolRequest) *sdk.CallToolResult) sdk.ToolHandler {
	return func(ctx context.Context, call *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		if err := s.chooseFolder(ctx, call); err != nil {
			return s.resultOf(failed(fmt.Errorf("there is no folder to work in: %w. "+
				"Have your user add --dir DIR to this server's arguments", err))), nil
		}
		return handle(ctx, call), nil
	}
}

func (s *server) chooseFolder(ctx context.Context, call *sdk.CallToolRequest) (err error) {
	s.choosing.Lock()
	defer s.choosing.Unlock()
	if s.host != nil {
		return nil
	}
	dir := s.Dir
	if dir == "" {
		if dir, err = firstUsable(append(roots(ctx, call), s.WorkingDir)); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	client, err := host.For(dir)
	if err == nil {
		s.Dir, s.host = dir, client
	}
	return err
}

// roots returns the client's folders. One that does not answer has none.
func roots(ctx context.Context, call *sdk.CallToolRequest) (dirs []string) {
	if offers := call.ClientCapabilities(); offers == nil || offers.RootsV2 == nil { //nolint:staticcheck // As below.
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), rootsLimit)
	defer cancel()
	listed, err := call.Session.ListRoots(ctx, nil) //nolint:staticcheck // Clients of the earlier protocols have roots.
	if err != nil {
		return nil
	}
	for _, root := range listed.Roots {
		if address, err := url.Parse(root.URI); err == nil && address.Scheme == "file" {
			dirs = append(dirs, filepath.Clean(address.Path))
		}
	}
	return dirs
}

// firstUsable falls back on a folder among the user's data.
func firstUsable(dirs []string) (string, error) {
	if i := slices.IndexFunc(dirs, usable); i >= 0 {
		return dirs[i], nil
	}
	if data := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(data) {
		return filepath.Join(data, "webworks"), nil
	}
	home, err := os.UserHomeDir()
	if runtime.GOOS == "darwin" {
		return filepath.Join(home, "Library", "Application Support", "webworks"), err
	}
	return filepath.Join(home, ".local", "share", "webworks"), err
}

// usable reports whether a folder can be written. The root folder is refused, since it would confine nothing.
func usable(dir string) bool {
	if !filepath.IsAbs(dir) || dir == filepath.Dir(dir) {
		return false
	}
	probe, err := os.MkdirTemp(dir, ".webworks-")
	return err == nil && os.Remove(probe) == nil
}
