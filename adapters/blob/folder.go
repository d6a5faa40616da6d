package blob

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"gocloud.dev/blob/fileblob"
)

// folder adds what fileblob leaves out: flushing, and tidying up after a crash.
type folder string

// OpenFolder opens a store on disk, which only its owner can read.
func OpenFolder(dir string) (*Store, error) {
	bucket, err := fileblob.OpenBucket(dir, &fileblob.Options{
		CreateDir: true, DirFileMode: 0o700, NoTempDir: true, Metadata: fileblob.MetadataDontWrite,
	})
	if err != nil {
		return nil, err
	}
	return &Store{bucket: bucket, folder: folder(dir)}, nil
}

func ownerOnly(as func(any) bool) error {
	if file := (*os.File)(nil); as(&file) {
		return file.Chmod(0o600)
	}
	return nil
}

func (f folder) path(key string) string { return filepath.Join(string(f), filepath.FromSlash(key)) }

// flush syncs a file and then each folder above it, any of which may be new.
func (f folder) flush(key string) error {
	err := syncPath(f.path(key), os.O_RDWR)
	for err == nil && key != "." && runtime.GOOS != "windows" { // which cannot sync a folder
		key = path.Dir(key)
		err = syncPath(f.path(key), os.O_RDONLY)
	}
	return err
}

func syncPath(name string, mode int) error {
	file, err := os.OpenFile(name, mode, 0) //nolint:gosec // keys are made of our own ids
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

// removeDrafts deletes what a write of the key left behind when its process was killed.
func (f folder) removeDrafts(key string) error {
	dir, name := filepath.Split(f.path(key))
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), name+".") && strings.HasSuffix(entry.Name(), ".tmp") {
			err = errors.Join(err, os.Remove(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}
