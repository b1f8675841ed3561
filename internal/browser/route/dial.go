package route

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"golang.org/x/net/proxy"
)

// refusal is a proxy's answer that opens no tunnel.
type refusal struct {
	status     int
	challenges []string
}

func (r refusal) Error() string { return fmt.Sprint("the proxy answered with status ", r.status) }

// answerFor tells the browser that there is no tunnel, with the proxy's challenge where it made one.
func answerFor(err error) *http.Response {
	response := &http.Response{ProtoMajor: 1, ProtoMinor: 1, StatusCode: http.StatusBadGateway, Close: true, Body: http.NoBody}
	if refused, ok := errors.AsType[refusal](err); ok {
		response.StatusCode, response.Header = refused.status, http.Header{"Proxy-Authenticate": refused.challenges}
	}
	return response
}

// dial opens the connection that a CONNECT request asks for. It lasts as long as ctx.
func (r *Relay) dial(ctx context.Context, request *http.Request) (net.Conn, error) {
	connecting, cancel := context.WithTimeout(ctx, connectLimit)
	defer cancel()
	dialer, address, tunnel := proxy.ContextDialer(new(net.Dialer)), request.Host, false
	switch {
	case r.proxy.Address == "" || Bypasses(r.proxy.Bypass, address):
	case r.proxy.Scheme == "socks5":
		socks, err := proxy.SOCKS5("tcp", r.proxy.Address, nil, nil)
		if err != nil {
			return nil, err
		}
		dialer = socks.(proxy.ContextDialer)
	case r.proxy.Scheme == "https":
		roots, err := x509.SystemCertPool()
		if err != nil {
			return nil, err
		}
		dialer = &tls.Dialer{Config: &tls.Config{RootCAs: r.trust.addTo(roots)}}
		fallthrough
	default:
		address, tunnel = r.proxy.Address, true
	}
	conn, err := dialer.DialContext(connecting, "tcp", address)
	if err != nil {
		return nil, err
	}
	server := own(ctx, conn)
	if tunnel {
		err = openTunnel(server, request)
	}
	return server, err
}

func openTunnel(server buffered, request *http.Request) error {
	if err := errors.Join(server.SetDeadline(time.Now().Add(connectLimit)), request.Write(server)); err != nil {
		return err
	}
	response, err := http.ReadResponse(server.reader, request) //nolint:bodyclose // Closing it would read the tunnel to its end.
	if err != nil {
		return err
	}
	if response.StatusCode/100 != 2 {
		return refusal{response.StatusCode, response.Header.Values("Proxy-Authenticate")}
	}
	return server.SetDeadline(time.Time{})
}
