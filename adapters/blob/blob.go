// Package blob keeps documents' bytes in a folder or an S3 bucket.
package blob

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"gocloud.dev/blob"
	"gocloud.dev/gcerrors"
)

// Store implements ports.Blobs.
type Store struct {
	bucket *blob.Bucket
	// folder is empty for a bucket.
	folder folder
}

// Close releases the store.
func (s *Store) Close() error { return s.bucket.Close() }

// Put implements ports.Blobs.
func (s *Store) Put(ctx context.Context, key string, content io.Reader) error {
	return explain(s.put(ctx, key, content))
}

func (s *Store) put(ctx context.Context, key string, content io.Reader) error {
	ctx, abandon := context.WithCancel(ctx)
	defer abandon()
	w, err := s.bucket.NewWriter(ctx, key, &blob.WriterOptions{
		ContentType: "application/octet-stream", MaxConcurrency: 2, BeforeWrite: ownerOnly,
	})
	if err != nil {
		return err
	}
	if _, err := io.Copy(w, content); err != nil {
		abandon() // or Close would keep the part that came
		_ = w.Close()
		return err
	}
	if err := w.Close(); err != nil || s.folder == "" {
		return err
	}
	return s.folder.flush(key)
}

// Open implements ports.Blobs.
func (s *Store) Open(ctx context.Context, key string) (io.ReadSeekCloser, error) {
	r, err := s.bucket.NewReader(ctx, key, nil)
	if gcerrors.Code(err) == gcerrors.NotFound {
		return nil, fmt.Errorf("blob %s: %w", key, fs.ErrNotExist)
	}
	if err != nil {
		return nil, explain(err)
	}
	return r, nil
}

// Delete implements ports.Blobs.
func (s *Store) Delete(ctx context.Context, key string) error {
	if err := s.bucket.Delete(ctx, key); err != nil && gcerrors.Code(err) != gcerrors.NotFound {
		return err
	}
	if s.folder == "" {
		return nil
	}
	return s.folder.removeDrafts(key)
}

const installationKey = "installation"

// ErrAnotherDatabase refuses a store that is paired already.
var ErrAnotherDatabase = errors.New("it belongs to another Claimdesk database: use the database that goes with it, restore that one's backup, or choose another --blob-url or --data")

// Paired reports whether the store is tied to any database.
func (s *Store) Paired(ctx context.Context) (bool, error) {
	return s.bucket.Exists(ctx, installationKey)
}

// Pair ties the store to one database. A new store takes the database's id,
// unless the database is known to have a store already, which must then be somewhere else.
func (s *Store) Pair(ctx context.Context, installationID string, hasStore bool) error {
	mark, err := s.bucket.ReadAll(ctx, installationKey)
	unmarked := gcerrors.Code(err) == gcerrors.NotFound
	switch {
	case unmarked && hasStore:
		return errors.New("it is empty, but the database has documents elsewhere: point --blob-url or --data at where they are kept, or copy them here")
	case unmarked:
		return s.Put(ctx, installationKey, strings.NewReader(installationID+"\n"))
	case err != nil:
		return err
	case strings.TrimSpace(string(mark)) != installationID:
		return ErrAnotherDatabase
	}
	return nil
}
