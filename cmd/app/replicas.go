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
	"slices"
	"time"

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

// replicaCheck is how often a server compares itself with the others.
const replicaCheck = 15 * time.Second

func setupMark(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:6])
}

// joinReplicas refuses a server whose answers would differ from those of one that is running.
func (w *wiring) joinReplicas(ctx context.Context) error {
	if w.config.Data == AnyData || w.config.DatabaseURL == "" {
		return nil
	}
	place, err := w.config.documentsPlace()
	if err != nil {
		return err
	}
	rules, err := w.config.Deadlines.load()
	if err != nil {
		return err
	}
	var policy store.PolicyFile
	if w.config.PolicyFile != "" {
		if policy, err = readPolicy(w.config.PolicyFile); err != nil {
			return err
		}
	}
	setups, err := w.db.Attend(ctx, store.Setup{Documents: setupMark(place), Rules: setupMark(rules.Edition), Policy: setupMark(policy.Text)})
	if err != nil {
		return err
	}
	const refusal = "this server cannot join those that are running on its database"
	if err := unlikeData(setups); err != nil {
		return fmt.Errorf("%s: %w\nIt keeps documents in %s", refusal, err, place)
	}
	if err := unlikePolicy(setups); err != nil {
		w.policyRefusal = fmt.Errorf("%s: %w", refusal, err)
	}
	return nil
}

// disagreement names what servers do not share, and is nil if they share everything.
func disagreement(setups []store.Setup) error {
	return errors.Join(unlikeData(setups), unlikePolicy(setups))
}

func unlikeData(setups []store.Setup) error {
	return errors.Join(
		unlike(setups, func(s store.Setup) string { return s.Documents },
			"they keep documents in different places. Replicas cannot use local files: give them all the same bucket with --blob-url"),
		unlike(setups, func(s store.Setup) string { return s.Rules },
			"their rule packs differ, and so would their deadlines. Give them all the same --rules and release; to change the rules, stop them all first"))
}

func unlikePolicy(setups []store.Setup) error {
	return unlike(setups, func(s store.Setup) string { return s.Policy },
		"their policy files differ, so what one denies another may allow. Give them all the same text with --policy")
}

func unlike(setups []store.Setup, mark func(store.Setup) string, problem string) error {
	if slices.ContainsFunc(setups, func(s store.Setup) bool { return mark(s) != mark(setups[0]) }) {
		return errors.New(problem)
	}
	return nil
}

// watchReplicas reports a policy that was edited on some servers only. One
// sighting is not enough, since an edit does not reach every machine at once.
func (a *App) watchReplicas(ctx context.Context) {
	for tick, seen := time.Tick(replicaCheck), false; ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		setups, _ := a.db.Setups(ctx) // an outage is reported by the requests that it fails
		err := disagreement(setups)
		if err != nil && seen {
			a.config.Log.ErrorContext(ctx, "the replicas are not alike", "error", err)
		}
		seen = err != nil
	}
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
