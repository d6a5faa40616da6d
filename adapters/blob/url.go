package blob

import (
	"context"
	"errors"
	"net/url"
	"path/filepath"

	"gocloud.dev/blob"
	"gocloud.dev/blob/s3blob"
)

// OpenURL opens s3://bucket, with gocloud.dev's options, or file:///folder.
func OpenURL(ctx context.Context, address string) (*Store, error) {
	switch u, err := url.Parse(address); {
	case err != nil || u.User != nil: // the message must not repeat a password
	case u.Scheme == "file" && u.Host == "" && u.Path != "" && u.RawQuery == "":
		return OpenFolder(filepath.FromSlash(u.Path))
	case u.Scheme == s3blob.Scheme && u.Host != "" && (u.Path == "" || u.Path == "/"):
		bucket, err := blob.OpenBucket(ctx, address)
		if err != nil {
			return nil, err
		}
		return &Store{bucket: bucket}, nil
	}
	return nil, errors.New("--blob-url must look like s3://bucket?region=us-east-1&prefix=claimdesk/ or file:///srv/documents; " +
		"a bucket's credentials go in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY")
}
