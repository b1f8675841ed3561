package cdp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/coder/websocket"
	"github.com/segmentio/encoding/json"

	"webworks/internal/browser"
)

// An address may hold a key, and a server may echo it. So no error here quotes a URL or what a server said.

const howToAttach = "Check the address. Chrome on this machine needs both --remote-debugging-port and a --user-data-dir"

var errNoBrowser = errors.New("what answers there is not a browser")

// client sends no Referer, which would take the key along a redirect.
var client = &http.Client{CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
	next.Header.Del("Referer")
	if len(earlier) >= 10 {
		return errors.New("it redirects too often")
	}
	return nil
}}

// attach takes up a running browser.
func attach(ctx context.Context, address string, place place) (browser.Browser, error) {
	shown := browser.MaskAddress(address)
	u, err := browser.ParseAddress(address)
	if err != nil {
		place.remove()
		return nil, fmt.Errorf("cannot use --cdp: %w", err)
	}
	conn, err := connect(ctx, u)
	if err != nil {
		place.remove()
		return nil, fmt.Errorf("cannot attach to a browser at %s: %w. %s", shown, err, adviceOn(err))
	}
	// A screenshot or a request's body may have any size.
	conn.SetReadLimit(-1)
	b := newBrowser(socket{conn}, place, func() { _ = conn.CloseNow() })
	b.shared = true
	if err := b.start(ctx); err != nil {
		b.Close()
		return nil, fmt.Errorf("cannot use the browser at %s: %w", shown, err)
	}
	return b, nil
}

// connect opens the WebSocket that an address is, or that the debugging port at the address names.
func connect(ctx context.Context, u *url.URL) (*websocket.Conn, error) {
	var refused error
	if strings.HasPrefix(u.Scheme, "ws") {
		conn, err := dial(ctx, u)
		// With no path, it may be a debugging port.
		if _, answered := errors.AsType[statusError](err); !answered || strings.Trim(u.Path, "/") != "" {
			return conn, err
		}
		refused = err
	}
	named, err := discover(ctx, u)
	if err != nil {
		return nil, cmp.Or(refused, err)
	}
	return dial(ctx, named)
}

func dial(ctx context.Context, u *url.URL) (*websocket.Conn, error) {
	//nolint:bodyclose // The library closes it.
	conn, response, err := websocket.Dial(ctx, u.String(), &websocket.DialOptions{HTTPClient: client})
	switch {
	case err == nil:
		return conn, nil
	case response == nil:
		return nil, withoutURL(ctx, err)
	case response.StatusCode != http.StatusSwitchingProtocols:
		return nil, statusError(response.StatusCode)
	}
	return nil, errNoBrowser
}

// discover asks a debugging port for the address of its WebSocket.
func discover(ctx context.Context, port *url.URL) (*url.URL, error) {
	asked := port.JoinPath("json/version")
	asked.Scheme = strings.Replace(port.Scheme, "ws", "http", 1)
	if strings.HasSuffix(strings.TrimSuffix(port.Path, "/"), "/json/version") {
		asked.Path, asked.RawPath = port.Path, port.RawPath
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, asked.String(), nil)
	if err != nil {
		return nil, withoutURL(ctx, err)
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, withoutURL(ctx, err)
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, statusError(response.StatusCode)
	}
	var version struct{ WebSocketDebuggerURL string }
	_ = json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&version) // Anything else names no socket.
	named, err := url.Parse(version.WebSocketDebuggerURL)
	if err != nil || named.Host == "" {
		return nil, errNoBrowser
	}
	// A browser behind a tunnel or in a container does not know the way by which we reach it.
	named.Scheme, named.User, named.Host = strings.Replace(asked.Scheme, "http", "ws", 1), port.User, port.Host
	named.RawQuery = cmp.Or(named.RawQuery, port.RawQuery)
	return named, nil
}

// withoutURL returns the cause of a failed request.
func withoutURL(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	failed, is := errors.AsType[*url.Error](err)
	// An answer that is not HTTP, or a redirect to no address, is quoted in its error.
	if !is || strings.Contains(failed.Err.Error(), `"`) {
		return errNoBrowser
	}
	return failed.Err
}

// statusError is the status with which a server refused.
type statusError int

func (s statusError) Error() string {
	return fmt.Sprintf("the server answered %d %s", int(s), http.StatusText(int(s)))
}

func adviceOn(err error) string {
	switch status, _ := errors.AsType[statusError](err); status {
	case http.StatusUnauthorized, http.StatusForbidden:
		return "Check the key in the address's query or credentials"
	case http.StatusUpgradeRequired:
		return "It wants a WebSocket, so begin the address with ws:// or wss://"
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		return "It may have no browser free, so try again later"
	}
	return howToAttach
}

// socket is the wire to an attached browser. Reading answers pings, and joins fragments.
type socket struct{ conn *websocket.Conn }

func (s socket) Send(data []byte) error {
	return s.conn.Write(context.Background(), websocket.MessageText, data)
}

func (s socket) Read() ([]byte, error) {
	_, data, err := s.conn.Read(context.Background())
	return data, err
}
