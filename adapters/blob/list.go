package blob

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"
)

// Walk visits everything in the store but its own mark and files that are still being written.
func (s *Store) Walk(ctx context.Context, visit func(key string, size int64, modified time.Time)) error {
	keep := func(key string, size int64, modified time.Time) {
		if key != installationKey && !strings.HasSuffix(key, ".tmp") && !strings.HasSuffix(key, "/") {
			visit(key, size, modified)
		}
	}
	if s.folder != "" {
		return s.folder.walk(ctx, keep)
	}
	for objects := s.bucket.List(nil); ; {
		object, err := objects.Next(ctx)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		keep(object.Key, object.Size, object.ModTime)
	}
}

// walk takes the place of fileblob's list, which starts again for every page and passes over what it cannot read.
func (f folder) walk(ctx context.Context, visit func(key string, size int64, modified time.Time)) error {
	return fs.WalkDir(os.DirFS(string(f)), ".", func(key string, entry fs.DirEntry, err error) error {
		if key == "lost+found" { // the folder is a disk of its own, and only root can look there
			return fs.SkipDir
		}
		if err == nil && entry.Type().IsRegular() {
			var info fs.FileInfo
			if info, err = entry.Info(); err == nil {
				visit(key, info.Size(), info.ModTime())
			}
		}
		if errors.Is(err, fs.ErrNotExist) { // an upload's draft, since renamed
			return nil
		}
		return errors.Join(err, ctx.Err())
	})
}
