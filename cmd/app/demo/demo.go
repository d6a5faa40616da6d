// Package demo fills a new database with a sample firm. Its people and claims are invented.
package demo

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/claimdesk/claimdesk/cmd/app"
)

// markFile marks a folder as the demo's. Once the firm is complete it holds the Access.
const markFile = "demo.json"

// Access is how to get into the sample firm. It is random, and kept so that a restart can show it again.
type Access struct {
	Firm     string `json:"firm"`
	Email    string `json:"email"`
	Password string `json:"password"`
	Key      string `json:"key"`
}

// Claim marks a new or empty folder as the demo's, and refuses any other that
// is not marked, before anything in it is opened.
func Claim(dir string) error {
	if _, err := os.Stat(filepath.Join(dir, markFile)); err == nil {
		return nil
	}
	if entries, err := os.ReadDir(dir); len(entries) > 0 {
		return fmt.Errorf("%s is not the demo's folder and may hold real data: choose an empty one with --data", dir)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, markFile), nil, 0o600)
}

// Prepare makes the sample firm, unless an earlier start has. The app must read its time from the clock.
func Prepare(ctx context.Context, a *app.App, clock *Clock, dir string) (access Access, err error) {
	path := filepath.Join(dir, markFile)
	kept, err := os.ReadFile(path) //nolint:gosec // the operator chose the folder
	if err != nil {
		return access, err
	}
	if len(kept) > 0 {
		err = json.Unmarshal(kept, &access)
		return access, err
	}
	if firms, err := a.Actors.FirmIDs(ctx); err != nil || len(firms) > 0 {
		return access, errors.Join(err, fmt.Errorf("the sample firm in %s was left half made: delete that folder and start again", dir))
	}
	if access, err = Seed(ctx, a, clock); err != nil {
		return access, fmt.Errorf("make the sample firm: %w", err)
	}
	if kept, err = json.Marshal(access); err != nil { //nolint:gosec // the demo's own credentials, for its owner's eyes
		return access, err
	}
	return access, os.WriteFile(path, kept, 0o600)
}
