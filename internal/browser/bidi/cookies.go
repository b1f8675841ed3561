package bidi

import (
	"context"
	"strings"

	"webworks/internal/browser"
	"webworks/internal/browser/rpc"
	"webworks/internal/storage"
)

// wireCookie is a cookie as the protocol spells it.
type wireCookie struct {
	Name     string     `json:"name"`
	Value    bytesValue `json:"value"`
	Domain   string     `json:"domain"`
	Path     string     `json:"path,omitempty"`
	Expiry   int64      `json:"expiry,omitempty"`
	HTTPOnly bool       `json:"httpOnly"`
	Secure   bool       `json:"secure"`
	SameSite string     `json:"sameSite,omitempty"`
}

var sameSites = map[string]string{"strict": "Strict", "lax": "Lax", "none": "None"}

func (c *userContext) partition() object { return object{"type": "storageKey", "userContext": c.id} }

func (c *userContext) Cookies() browser.Reply[[]storage.Cookie] {
	r := c.send("storage.getCookies", object{"partition": c.partition()})
	return func(ctx context.Context) ([]storage.Cookie, error) {
		var got struct{ Cookies []wireCookie }
		if err := r.Wait(ctx, &got); err != nil {
			return nil, err
		}
		cookies := make([]storage.Cookie, len(got.Cookies))
		for i, w := range got.Cookies {
			cookies[i] = storage.Cookie{
				Name: w.Name, Value: w.Value.String(), Domain: w.Domain, Path: w.Path, Expires: -1,
				HTTPOnly: w.HTTPOnly, Secure: w.Secure, SameSite: sameSites[w.SameSite],
			}
			if w.Expiry > 0 {
				cookies[i].Expires = float64(w.Expiry)
			}
		}
		return cookies, nil
	}
}

func (c *userContext) SetCookies(ctx context.Context, cookies []storage.Cookie) error {
	calls := make([]*rpc.Call, len(cookies))
	for i, cookie := range cookies {
		w := wireCookie{
			Name: cookie.Name, Value: bytesValue{"string", cookie.Value}, Domain: cookie.Domain, Path: cookie.Path,
			Expiry: max(0, int64(cookie.Expires)), HTTPOnly: cookie.HTTPOnly, Secure: cookie.Secure,
			SameSite: strings.ToLower(cookie.SameSite),
		}
		calls[i] = c.send("storage.setCookie", object{"cookie": w, "partition": c.partition()})
	}
	return rpc.WaitAll(ctx, calls)
}
