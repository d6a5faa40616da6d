package archive

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
)

const draftPattern = ".draft-*"

// Draft is a file that only its owner can read, and that gets its name only when it is whole and on the disk.
type Draft struct{ *os.File }

// NewDraft starts a file in a folder. Defer Discard.
func NewDraft(folder string) (Draft, error) {
	file, err := os.CreateTemp(folder, draftPattern)
	return Draft{file}, err
}

// Keep gives the file its name, replacing any that has it.
func (d Draft) Keep(path string) error {
	if err := errors.Join(d.Sync(), d.Close()); err != nil {
		return err
	}
	if err := os.Rename(d.Name(), path); err != nil || runtime.GOOS == "windows" { // which cannot sync a folder
		return err
	}
	folder, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}

// Discard does nothing after Keep.
func (d Draft) Discard() {
	_ = d.Close()
	_ = os.Remove(d.Name())
}
