package archive

import (
	"archive/zip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/claimdesk/claimdesk/ports"
)

// Reader is an open backup.
type Reader struct {
	Manifest
	path string
	zip  *zip.ReadCloser
}

// Open reads a backup's manifest. Verify checks the rest.
func Open(path string) (*Reader, error) {
	opened, err := zip.OpenReader(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("%s is not a Claimdesk backup, or is cut short: %w", path, err)
	}
	r := &Reader{path: path, zip: opened}
	if err := r.readManifest(); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

func (r *Reader) readManifest() error {
	var version struct {
		Format int `json:"format"`
	}
	text, err := fs.ReadFile(r.zip, manifestName)
	if err == nil {
		err = json.Unmarshal(text, &version) // a later format's other fields may not fit ours
	}
	switch {
	case err != nil || version.Format < 1:
		return fmt.Errorf("%s is not a Claimdesk backup, or is damaged: it has no readable %s", r.path, manifestName)
	case version.Format > Format:
		return fmt.Errorf("%s is in backup format %d, but this build of Claimdesk knows only up to %d: run a newer build", r.path, version.Format, Format)
	}
	return json.Unmarshal(text, &r.Manifest)
}

// Close releases the file.
func (r *Reader) Close() error { return r.zip.Close() }

// Open reads one of the Files.
func (r *Reader) Open(name string) (fs.File, error) { return r.zip.Open(name) }

func (r *Reader) openBlob(blob Entry) (fs.File, error) {
	if !r.Pooled {
		return r.zip.Open(documentsFolder + "/" + blob.Name)
	}
	return os.DirFS(string(poolBeside(r.path))).Open(blob.SHA256)
}

// Verify reads everything, and holds it against the manifest.
func (r *Reader) Verify(ctx context.Context) error { return r.verify(ctx, true) }

func (r *Reader) verify(ctx context.Context, poolToo bool) error {
	check := func(entry Entry, file fs.File, err error) error {
		if err == nil {
			err = errors.Join(matches(ctx, entry, file), file.Close())
		}
		if err != nil && ctx.Err() == nil {
			return fmt.Errorf("the backup is damaged at %s: %w", entry.Name, err)
		}
		return err
	}
	for _, entry := range r.Files {
		file, err := r.Open(entry.Name)
		if err := check(entry, file, err); err != nil {
			return err
		}
	}
	if r.Pooled && !poolToo {
		return nil
	}
	for _, blob := range r.Blobs {
		file, err := r.openBlob(blob)
		if r.Pooled && errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("a nightly backup needs the %s folder that was beside it, and %s lacks %s", documentsFolder, poolBeside(r.path), blob.SHA256)
		}
		if !fs.ValidPath(blob.Name) && err == nil {
			err = errors.Join(fs.ErrInvalid, file.Close())
		}
		if err := check(blob, file, err); err != nil {
			return err
		}
	}
	return nil
}

var errDiffers = errors.New("its bytes are not the ones that were backed up")

func matches(ctx context.Context, entry Entry, content io.Reader) error {
	intact, err := ports.Intact(ctx, content, entry.SHA256)
	if err == nil && !intact {
		return errDiffers
	}
	return err
}

// RestoreBlobs puts every blob in a store. One that is there already is left, so an
// interrupted restore can be run again, and a move between databases can keep its bucket.
func (r *Reader) RestoreBlobs(ctx context.Context, store ports.Blobs) error {
	for _, blob := range r.Blobs {
		if err := r.restoreBlob(ctx, store, blob); errors.Is(err, errDiffers) {
			return fmt.Errorf("the document store has other bytes under %s, and a restore never overwrites: move that file away, or give an empty store", blob.Name)
		} else if err != nil {
			return fmt.Errorf("restore the document %s: %w", blob.Name, err)
		}
	}
	return nil
}

func (r *Reader) restoreBlob(ctx context.Context, store ports.Blobs, blob Entry) error {
	existing, err := store.Open(ctx, blob.Name)
	if err == nil {
		return errors.Join(matches(ctx, blob, existing), existing.Close())
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	content, err := r.openBlob(blob)
	if err != nil {
		return err
	}
	defer content.Close()
	return store.Put(ctx, blob.Name, content)
}
