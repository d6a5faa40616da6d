package ports

import (
	"context"
	"io"
)

// Blobs keeps bytes by key, on disk or in a bucket. Never use it inside a transaction.
type Blobs interface {
	// Put returns once the content would survive a power cut. If it fails, the key holds nothing new.
	Put(ctx context.Context, key string, content io.Reader) error
	// Open fails with fs.ErrNotExist when the key holds nothing. The context must outlast the reading.
	Open(ctx context.Context, key string) (io.ReadSeekCloser, error)
	// Delete succeeds when the key holds nothing.
	Delete(ctx context.Context, key string) error
}
