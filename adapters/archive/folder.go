package archive

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

// Folder holds nightly backups, the pool of documents that they share, and copies from before migrations.
type Folder string

const (
	nightlyPattern = "nightly-*.zip"
	copyPattern    = "before-migration-*.db"
	// copiesKept is how many upgrades can be undone.
	copiesKept = 3
)

// matching returns paths in name order, which is oldest first.
func matching(folder, pattern string) []string {
	names, _ := fs.Glob(os.DirFS(folder), pattern) // fails only on a bad pattern
	for i, name := range names {
		names[i] = filepath.Join(folder, name)
	}
	return names
}

func removeAll(paths []string) (err error) {
	for _, path := range paths {
		err = errors.Join(err, os.Remove(path))
	}
	return err
}

func allBut(last int, paths []string) []string { return paths[:max(0, len(paths)-last)] }

// Create starts a nightly backup, which copies only the documents that the last one lacks.
func (f Folder) Create(manifest Manifest) (*Writer, error) {
	pool := filepath.Join(string(f), documentsFolder)
	if err := os.MkdirAll(pool, 0o700); err != nil {
		return nil, err
	}
	if err := removeAll(append(matching(string(f), draftPattern), matching(pool, draftPattern)...)); err != nil { // of a process that was killed
		return nil, err
	}
	pooled := map[string]Entry{}
	for _, path := range slices.Backward(matching(string(f), nightlyPattern)) {
		last, err := manifestOf(path)
		if err != nil {
			continue // an earlier one will do
		}
		if last.Installation != manifest.Installation { // else a new, empty server would rotate them all away
			return nil, fmt.Errorf("%s holds the backups of another Claimdesk database: move them, or choose another --backup-dir", f)
		}
		for _, blob := range last.Blobs {
			pooled[blob.Name] = blob
		}
		break
	}
	manifest.Pooled = true
	w, err := Create(filepath.Join(string(f), "nightly-"+manifest.TakenAt.UTC().Format("2006-01-02T150405Z")+".zip"), manifest)
	if err == nil {
		w.pooled = pooled
	}
	return w, err
}

func manifestOf(path string) (Manifest, error) {
	r, err := Open(path)
	if err != nil {
		return Manifest{}, err
	}
	return r.Manifest, r.Close()
}

var hashName = regexp.MustCompile(`^[0-9a-f]{64}$`)

// Prune keeps the backup just made and the latest others, so many in all, and the documents that any backup left here needs.
func (f Folder) Prune(latest *Writer, keep int) error {
	others := slices.DeleteFunc(matching(string(f), nightlyPattern), func(path string) bool { return path == latest.path })
	if err := removeAll(allBut(keep-1, others)); err != nil {
		return err
	}
	needed := map[string]bool{}
	for _, blob := range latest.Blobs {
		needed[blob.SHA256] = true
	}
	for _, path := range matching(string(f), "*.zip") { // also one that was renamed to keep it
		manifest, _ := manifestOf(path) // one that cannot be read needs nothing
		for _, blob := range manifest.Blobs {
			needed[blob.SHA256] = true
		}
	}
	return removeAll(slices.DeleteFunc(matching(string(poolBeside(latest.path)), "*"), func(path string) bool {
		return needed[filepath.Base(path)] || !hashName.MatchString(filepath.Base(path))
	}))
}

// KeepCopy has a database of some version written into an empty file, and returns where it is kept.
func (f Folder) KeepCopy(version int64, write func(path string) error) (string, error) {
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return "", err
	}
	draft, err := NewDraft(string(f))
	if err != nil {
		return "", err
	}
	defer draft.Discard()
	// Named by version, so that a migration that fails at every start does not push the other copies out.
	path := filepath.Join(string(f), fmt.Sprintf("before-migration-%05d.db", version))
	if err := write(draft.Name()); err != nil {
		return "", err
	}
	if err := draft.Keep(path); err != nil {
		return "", err
	}
	others := slices.DeleteFunc(matching(string(f), copyPattern), func(other string) bool { return other == path })
	return path, removeAll(allBut(copiesKept-1, others))
}

// pool is a folder of files named by their hashes.
type pool string

func poolBeside(backup string) pool {
	return pool(filepath.Join(filepath.Dir(backup), documentsFolder))
}

// check goes by size, since reading every document each night is what the pool is there to avoid.
func (p pool) check(entry Entry) error {
	info, err := fs.Stat(os.DirFS(string(p)), entry.SHA256)
	if err == nil && info.Size() != entry.Size {
		return errDiffers
	}
	return err
}

func (p pool) put(ctx context.Context, content io.Reader) (Entry, error) {
	draft, err := NewDraft(string(p))
	if err != nil {
		return Entry{}, err
	}
	defer draft.Discard()
	entry, err := measure(ctx, draft, copyOf(content))
	if err != nil {
		return entry, err
	}
	return entry, draft.Keep(filepath.Join(string(p), entry.SHA256))
}
