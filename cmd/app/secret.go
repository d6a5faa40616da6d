package app

import (
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/claimdesk/claimdesk/core/vault"
)

const (
	secretFile = "secret.key"
	minSecret  = 32
)

// secret is the server's one secret. Each use takes its own key from it.
type secret string

func (s secret) key(purpose string) []byte {
	key, _ := hkdf.Key(sha256.New, []byte(s), nil, purpose, 32) // fails only on lengths that SHA-256 cannot give
	return key
}

// mark identifies the secret without giving it away.
func (s secret) mark(purpose string) string { return hex.EncodeToString(s.key(purpose)[:16]) }

// vault encrypts what is stored for one purpose.
func (s secret) vault(purpose string) vault.Vault { return vault.New([32]byte(s.key(purpose))) }

// loadSecret reads the secret, which the first start makes.
func loadSecret(dir string) (secret, error) {
	path := filepath.Join(dir, secretFile)
	text, err := os.ReadFile(path) //nolint:gosec // the operator chose the folder
	if errors.Is(err, fs.ErrNotExist) {
		if err = createOnce(path, rand.Text()+rand.Text()+"\n"); err == nil {
			text, err = os.ReadFile(path) //nolint:gosec // as above
		}
	}
	if err != nil {
		return "", err
	}
	s := strings.TrimSpace(string(text))
	if len(s) < minSecret {
		return "", fmt.Errorf("%s is too short to be a secret: restore it from a backup", path)
	}
	return secret(s), nil
}

// createOnce writes a file that only its owner can read. Of two processes that
// race, one wins, and neither sees half a file.
func createOnce(path, text string) error {
	draft, err := os.CreateTemp(filepath.Dir(path), ".draft-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.WriteString(text)
	if err = errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := os.Link(draft.Name(), path); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}
