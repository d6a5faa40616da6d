package app

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"github.com/claimdesk/claimdesk/adapters/store"
)

// agreedSecret returns the secret, if it is the one that the database's first server had.
func (c *Config) agreedSecret(ctx context.Context, system *store.System) (s secret, err error) {
	agreed, err := system.SecretMark(ctx)
	if err != nil {
		return "", err
	}
	const remedy = "Give every server and admin command the first server's " + secretFile + ", in --data or as CLAIMDESK_SECRET. " +
		"If it is lost, see claimdesk admin replace-secret --help"
	source := filepath.Join(c.DataDir, secretFile)
	switch _, absent := os.Stat(source); {
	case c.Secret != "":
		if s, source = secret(c.Secret), "CLAIMDESK_SECRET"; len(s) < minSecret {
			return "", fmt.Errorf("%s must be at least %d random characters", source, minSecret)
		}
	case errors.Is(absent, os.ErrNotExist) && agreed != "" && !c.ReplaceSecret:
		return "", fmt.Errorf("this database already has a secret, but there is no %s. %s", source, remedy)
	default:
		if s, err = loadSecret(c.DataDir); err != nil {
			return "", err
		}
	}
	mark := s.mark("database mark")
	if c.ReplaceSecret || (agreed == "" && c.Data != AnyData) {
		if agreed, err = system.MarkSecret(ctx, mark, c.ReplaceSecret); err != nil {
			return "", err
		}
	}
	if agreed != "" && agreed != mark {
		return "", fmt.Errorf("the secret in %s is not this database's, so links and sealed values would not match. %s", source, remedy)
	}
	return s, nil
}

// joinReplicas refuses a server that could not see the documents of one that is running.
func (a *App) joinReplicas(ctx context.Context) error {
	if a.config.Data == AnyData {
		return nil
	}
	place, err := a.config.documentsPlace()
	if err != nil {
		return err
	}
	sum := sha256.Sum256([]byte(place))
	if err = a.db.Attend(ctx, hex.EncodeToString(sum[:16])); errors.Is(err, store.ErrUnlike) {
		return fmt.Errorf("this server keeps documents in %s, but another that is running on this database keeps them elsewhere. "+
			"Replicas cannot use local files: give them all the same bucket with --blob-url", place)
	}
	return err
}

// documentsPlace is the same for two servers only if they see the same documents.
func (c *Config) documentsPlace() (string, error) {
	u, err := url.Parse(c.Documents.BlobURL)
	if err != nil {
		u = &url.URL{} // opening the store says what is wrong with it
	}
	if u.Host != "" {
		return fmt.Sprintf("the bucket %s/%s", u.Host, u.Query().Get("prefix")), nil
	}
	folder, err := filepath.Abs(cmp.Or(filepath.FromSlash(u.Path), filepath.Join(c.DataDir, DocumentsFolder)))
	if err != nil {
		return "", err
	}
	machine, err := os.Hostname()
	return fmt.Sprintf("the folder %s on %s", folder, machine), err
}
