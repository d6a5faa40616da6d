package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"

	"github.com/claimdesk/claimdesk/modules/email"
)

// Served is how the latest server to start was set up. It holds no secret.
type Served struct {
	PublicURL string      `json:"public_url"`
	Mail      email.Setup `json:"mail"`
	Nightly   bool        `json:"nightly"`
	// Policy is the operator's policy file as the server last accepted it.
	Policy PolicyFile `json:"policy"`
}

// PolicyFile is a policy's text, and where it was read from.
type PolicyFile struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

// RecordServed replaces what LastServed returns.
func (s *System) RecordServed(ctx context.Context, served Served) error {
	settings, err := json.Marshal(served)
	if err == nil {
		_, err = s.db.writer.ExecContext(ctx,
			"INSERT INTO served (single, settings) VALUES (1, $1) ON CONFLICT (single) DO UPDATE SET settings = excluded.settings", string(settings))
	}
	return err
}

// LastServed is empty until a server has run.
func (s *System) LastServed(ctx context.Context) (served Served, err error) {
	var settings []byte
	if err = s.row(ctx, "SELECT settings FROM served").Scan(&settings); err == nil {
		err = json.Unmarshal(settings, &served)
	} else if errors.Is(err, sql.ErrNoRows) {
		err = nil
	}
	return served, err
}
