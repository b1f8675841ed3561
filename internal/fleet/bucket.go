package fleet

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"go.temporal.io/api/common/v1"
	"go.temporal.io/sdk/converter"
	"gocloud.dev/blob"
	"gocloud.dev/blob/fileblob"
	_ "gocloud.dev/blob/s3blob" // For s3:// addresses.
	"google.golang.org/protobuf/proto"

	"webworks/runner"
)

// largePayload is where Temporal begins to warn of a payload's size. It refuses one of 2 MB.
const largePayload = 256 << 10

// bucket holds bundles, downloads and large payloads.
type bucket struct {
	*blob.Bucket
	// base is where a person finds its keys.
	base string
}

func openBucket(ctx context.Context, dir, address string) (b *bucket, err error) {
	b = &bucket{}
	if u, bad := url.Parse(address); bad == nil && strings.Contains(address, "://") && u.Scheme != "file" {
		b.base = u.Scheme + "://" + u.Host + "/" + u.Query().Get("prefix")
		b.Bucket, err = blob.OpenBucket(ctx, address)
	} else {
		folder := strings.TrimPrefix(address, "file://")
		if folder == "" {
			folder, err = runner.FrontEndFolder(dir, "fleet")
		} else if !filepath.IsAbs(folder) {
			folder = filepath.Join(dir, folder)
		}
		if b.base = filepath.Clean(folder) + "/"; err == nil {
			b.Bucket, err = fileblob.OpenBucket(folder, &fileblob.Options{CreateDir: true, DirFileMode: 0o770, NoTempDir: true, Metadata: fileblob.MetadataDontWrite})
		}
	}
	if err != nil {
		return nil, mistake("the bucket cannot be opened: %v. Set WEBWORKS_FLEET_BUCKET to a folder, or to an s3:// address", err)
	}
	return b, nil
}

// probe keeps a worker that cannot write from using up the attempts of runs.
func (b *bucket) probe(ctx context.Context) error {
	name := "probe-" + rand.Text()
	err := b.WriteAll(ctx, name, []byte("\n"), nil)
	if err == nil {
		err = b.Delete(ctx, name)
	}
	if err != nil {
		return fmt.Errorf("cannot write to the bucket %s: %w. Check WEBWORKS_FLEET_BUCKET, and this worker's right to it", b.base, err)
	}
	return nil
}

// payloadStore takes the payloads that are too large for a history. They come to it encrypted.
type payloadStore struct{ *bucket }

func (payloadStore) Name() string { return "webworks" }
func (payloadStore) Type() string { return "gocloud.blob" }

func (s payloadStore) Store(call converter.StorageDriverStoreContext, payloads []*common.Payload) (claims []converter.StorageDriverClaim, err error) {
	for _, p := range payloads {
		name := "payloads/" + rand.Text()
		data, err := proto.Marshal(p)
		if err == nil {
			err = s.WriteAll(call.Context, name, data, nil)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot write to the bucket %s: %w", s.base, err)
		}
		claims = append(claims, converter.StorageDriverClaim{ClaimData: map[string]string{"key": name}})
	}
	return claims, nil
}

func (s payloadStore) Retrieve(call converter.StorageDriverRetrieveContext, claims []converter.StorageDriverClaim) (payloads []*common.Payload, err error) {
	for _, claim := range claims {
		p := &common.Payload{}
		data, err := s.ReadAll(call.Context, claim.ClaimData["key"])
		if err == nil {
			err = proto.Unmarshal(data, p)
		}
		if err != nil {
			return nil, fmt.Errorf("a large payload is not in the bucket %s (%w). Give every machine the same WEBWORKS_FLEET_BUCKET", s.base, err)
		}
		payloads = append(payloads, p)
	}
	return payloads, nil
}
