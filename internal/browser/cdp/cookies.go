package cdp

import (
	"context"

	"github.com/go-rod/rod/lib/proto"

	"webworks/internal/browser"
	"webworks/internal/storage"
)

// wireCookie is a cookie as the protocol spells it, with a partition key that rod's type lacks.
type wireCookie struct {
	storage.Cookie
	Partition *partitionKey `json:"partitionKey,omitempty"`
}

type partitionKey struct {
	TopLevelSite         string `json:"topLevelSite"`
	HasCrossSiteAncestor bool   `json:"hasCrossSiteAncestor"`
}

func (c *browserContext) Cookies() browser.Reply[[]storage.Cookie] {
	r := c.send(proto.StorageGetCookies{BrowserContextID: c.id})
	return func(ctx context.Context) ([]storage.Cookie, error) {
		var got struct{ Cookies []wireCookie }
		if err := r.Wait(ctx, &got); err != nil {
			return nil, err
		}
		cookies := make([]storage.Cookie, len(got.Cookies))
		for i, w := range got.Cookies {
			if w.Partition != nil {
				w.PartitionKey, w.CrossSiteAncestor = w.Partition.TopLevelSite, &w.Partition.HasCrossSiteAncestor
			}
			cookies[i] = w.Cookie
		}
		return cookies, nil
	}
}

func (c *browserContext) SetCookies(ctx context.Context, cookies []storage.Cookie) error {
	if len(cookies) == 0 {
		return nil
	}
	params := make([]wireCookie, len(cookies))
	for i, cookie := range cookies {
		if cookie.Expires == 0 {
			cookie.Expires = -1
		}
		params[i].Cookie = cookie
		if cookie.PartitionKey != "" {
			crossSite := cookie.CrossSiteAncestor == nil || *cookie.CrossSiteAncestor
			params[i].Partition = &partitionKey{cookie.PartitionKey, crossSite}
		}
	}
	request := command{"Storage.setCookies", map[string]any{"cookies": params, "browserContextId": c.id}}
	return c.send(request).Wait(ctx, nil)
}
