package email_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
)

// SQLite's files hold the job table, the audit trail and stored replies, so one search covers them all.
func accountMailIsNeverStoredReadable(t *testing.T, f *apptest.Firm) {
	const words = "asked for this test"
	server := useSMTP(t, f)
	server.Refuse(451)
	f.Owner.Do("send_test_email", args{"idempotency_key": "once"}).Want("to", f.Owner.Email, "claim_id", "null")
	f.Settle(t)
	f.Restart(t)
	f.Clock.Advance(time.Hour)
	f.Settle(t)
	f.Owner.Do("list_account_emails", nil).Want("data.#.status", `["sent"]`, "data.0.body", "<absent>")
	mentions(t, server.Offered(t, 2)[1].Parts(t)[""], words)

	var stored []byte
	for _, suffix := range []string{"", "-wal"} {
		data, err := os.ReadFile(filepath.Join(f.Config.DataDir, app.DatabaseFile+suffix))
		if err != nil {
			t.Fatal(err)
		}
		stored = append(stored, data...)
	}
	if !bytes.Contains(stored, []byte("Test message from Claimdesk")) || bytes.Contains(stored, []byte(words)) {
		t.Error("the database should hold the subject, and not the body")
	}
}
