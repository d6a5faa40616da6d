package archive

import (
	"archive/zip"
	"compress/flate"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// Writer makes one backup.
type Writer struct {
	Manifest
	path  string
	draft Draft
	zip   *zip.Writer
	// pooled is what the last backup in a Folder put in its pool, by key.
	pooled map[string]Entry
}

// Create starts a backup, which appears at the path only when Finish has checked it. Defer Discard.
func Create(path string, manifest Manifest) (*Writer, error) {
	if err := mustBeNew(path); err != nil {
		return nil, err
	}
	draft, err := NewDraft(filepath.Dir(path))
	if err != nil {
		return nil, fmt.Errorf("write in %s: %w", filepath.Dir(path), errors.Unwrap(err))
	}
	w := &Writer{Manifest: manifest, path: path, draft: draft, zip: zip.NewWriter(draft)}
	w.Format, w.Rows = Format, map[string]int64{}
	// Entries are written one at a time, so one compressor, which takes a megabyte, serves them all.
	deflate, _ := flate.NewWriter(nil, flate.BestSpeed) // fails only on an unknown level
	w.zip.RegisterCompressor(zip.Deflate, func(out io.Writer) (io.WriteCloser, error) {
		deflate.Reset(out)
		return deflate, nil
	})
	return w, nil
}

func mustBeNew(path string) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s exists already, and a backup never overwrites: give the name of a new file", path)
	}
	return nil
}

// Discard does nothing after Finish.
func (w *Writer) Discard() { w.draft.Discard() }

// Add compresses a file into the backup.
func (w *Writer) Add(ctx context.Context, name string, write func(io.Writer) error) error {
	entry, err := w.add(ctx, name, zip.Deflate, write)
	entry.Name = name
	w.Files = append(w.Files, entry)
	return err
}

func (w *Writer) add(ctx context.Context, name string, method uint16, write func(io.Writer) error) (Entry, error) {
	header := &zip.FileHeader{Name: name, Method: method, Modified: w.TakenAt}
	header.SetMode(0o600)
	file, err := w.zip.CreateHeader(header)
	if err != nil {
		return Entry{}, err
	}
	return measure(ctx, file, write)
}

// Source is the blob store.
type Source interface {
	Walk(ctx context.Context, visit func(key string, size int64, modified time.Time)) error
	Open(ctx context.Context, key string) (io.ReadSeekCloser, error)
}

// AddBlobs takes in the whole store. Documents gives the hash that the database has for each
// of its own. One that is lost is named as damaged, and does not cost the firm the rest of its backup.
func (w *Writer) AddBlobs(ctx context.Context, source Source, documents map[string]string) error {
	listed := map[string]Entry{}
	for key := range documents {
		listed[key] = Entry{}
	}
	if err := source.Walk(ctx, func(key string, size int64, modified time.Time) { listed[key] = Entry{Size: size, Modified: modified} }); err != nil {
		return fmt.Errorf("list the documents: %w", err)
	}
	for _, key := range slices.Sorted(maps.Keys(listed)) {
		entry, err := w.addBlob(ctx, source, key, listed[key], documents[key])
		if err == nil {
			entry.Name, entry.Modified = key, listed[key].Modified
			w.Blobs = append(w.Blobs, entry)
		} else if !errors.Is(err, errGone) {
			return fmt.Errorf("copy the document %s: %w", key, err)
		}
		if want := documents[key]; want != "" && want != entry.SHA256 {
			w.Damaged = append(w.Damaged, key)
		}
	}
	return nil
}

var errGone = errors.New("it is not in the store")

func (w *Writer) addBlob(ctx context.Context, source Source, key string, listed Entry, hash string) (Entry, error) {
	pool := poolBeside(w.path)
	if last, ok := w.pooled[key]; ok {
		// A document's bytes never change, so its hash settles it, even if the store has since lost them.
		untouched := hash == "" && last.Size == listed.Size && last.Modified.Equal(listed.Modified)
		if (untouched || hash == last.SHA256) && pool.check(last) == nil {
			return last, nil
		}
	}
	content, err := source.Open(ctx, key)
	if errors.Is(err, fs.ErrNotExist) {
		return Entry{}, errGone
	} else if err != nil {
		return Entry{}, err
	}
	defer content.Close()
	if w.Pooled {
		return pool.put(ctx, content)
	}
	return w.add(ctx, documentsFolder+"/"+key, zip.Store, copyOf(content)) // scans and photos are compressed already
}

// Finish reads the backup back, and gives it its name.
func (w *Writer) Finish(ctx context.Context) error {
	if _, err := w.add(ctx, manifestName, zip.Deflate, func(out io.Writer) error { return json.NewEncoder(out).Encode(w.Manifest) }); err != nil {
		return err
	}
	if err := w.zip.Close(); err != nil {
		return err
	}
	written, err := Open(w.draft.Name())
	if err != nil {
		return err
	}
	if err := errors.Join(written.verify(ctx, false), written.Close(), mustBeNew(w.path)); err != nil {
		return err
	}
	return w.draft.Keep(w.path)
}
