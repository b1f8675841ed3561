package fleet

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"gocloud.dev/blob"
	"gocloud.dev/blob/fileblob"
	_ "gocloud.dev/blob/s3blob" // For s3:// addresses.

	"webworks/runner"
)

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
		return fmt.Errorf("cannot write to the bucket %s: %w. Check WEBWORKS_FLEET_BUCKET, and that this worker may write there", b.base, err)
	}
	return nil
}
