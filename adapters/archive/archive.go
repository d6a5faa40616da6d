// Package archive writes and reads backup files.
//
// A backup is a ZIP. Its manifest gives the size and SHA-256 of everything in
// it. Documents are either inside, or in a pool beside it that backups share.
package archive

import (
	"context"
	"io"
	"time"

	"github.com/claimdesk/claimdesk/ports"
)

// Format is the version of the layout. Every later build must still read every earlier one.
const Format = 1

const (
	manifestName = "manifest.json"
	// documentsFolder is in the ZIP, where names are keys, or beside it, where they are hashes.
	documentsFolder = "documents"
)

// Manifest says what a backup holds.
type Manifest struct {
	Format int `json:"format"`
	// Schema is the database's version, and Build the program's.
	Schema       int64     `json:"schema"`
	Build        string    `json:"build"`
	Installation string    `json:"installation"`
	TakenAt      time.Time `json:"taken_at"`
	// Rows counts each table's.
	Rows  map[string]int64 `json:"rows"`
	Files []Entry          `json:"files"`
	// Blobs are named by their keys.
	Blobs  []Entry `json:"blobs"`
	Pooled bool    `json:"pooled"`
	// Damaged are the keys of documents whose bytes were missing or wrong before the backup.
	Damaged []string `json:"damaged,omitempty"`
}

// Entry is one file.
type Entry struct {
	Name   string `json:"name"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
	// Modified is the blob store's time, which tells the next backup that it need not read the blob.
	Modified time.Time `json:"modified,omitzero"`
}

func measure(ctx context.Context, w io.Writer, write func(io.Writer) error) (entry Entry, err error) {
	entry.Size, entry.SHA256, err = ports.Digest(ctx, w, write)
	return entry, err
}

func copyOf(r io.Reader) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.Copy(w, r)
		return err
	}
}
