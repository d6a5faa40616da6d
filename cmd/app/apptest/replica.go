package apptest

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app"
)

// Replica boots a second server on the same data and clock, which lasts for the test.
func (s *Server) Replica(t *testing.T) *Server {
	t.Helper()
	// SQLite here only means that no PostgreSQL database is made: the settings say which is used.
	return NewServer(t, SQLite, func(config *app.Config) {
		*config = s.Config
		config.PublicURL = cmp.Or(config.PublicURL, s.URL)
	})
}

// At returns the same caller, calling another server.
func (c *Caller) At(server *Server) *Caller {
	other := *c
	other.server = server
	return &other
}

// LoseSecret restarts the server with a new secret, as after claimdesk admin replace-secret.
func (s *Server) LoseSecret(t *testing.T) {
	t.Helper()
	if err := os.Remove(filepath.Join(s.Config.DataDir, "secret.key")); err != nil {
		t.Fatal(err)
	}
	s.Config.ReplaceSecret = true
	s.Restart(t)
	s.Config.ReplaceSecret = false
}
