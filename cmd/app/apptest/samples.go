package apptest

import (
	"encoding/pem"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/samples"
)

// ForSamples gives a server what the samples need. Mail stays in the outbox, and
// webhooks reach a test's own receiver at once, so that no retry stirs the firm later.
func ForSamples(t *testing.T) func(*app.Config) {
	t.Helper()
	receiver := httptest.NewTLSServer(nil) // they all have the same certificate
	receiver.Close()
	authority := filepath.Join(t.TempDir(), "receiver.pem")
	if err := os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: receiver.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	return func(config *app.Config) {
		config.Mail.Outbox = true
		config.Webhooks.Allow, config.Webhooks.CAFile = []string{samples.WebhookAllow}, authority
	}
}
