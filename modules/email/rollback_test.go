package email_test

import (
	"database/sql"
	"path/filepath"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
)

func approvalThatRollsBackSendsNothing(t *testing.T, f *apptest.Firm) {
	server := useSMTP(t, f)
	driver, source := "pgx", f.Config.DatabaseURL
	if source == "" {
		driver, source = "sqlite", filepath.Join(f.Config.DataDir, app.DatabaseFile)+"?_pragma=busy_timeout(30000)"
	}
	db, err := sql.Open(driver, source)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	execute := func(statement string) {
		if _, err := db.ExecContext(t.Context(), statement); err != nil {
			t.Fatal(err)
		}
	}
	claim := f.NewClaim(nil)
	decision := args{"request_id": f.Bot.Do("request_claim_email", draft(claim)).ID()}

	// The audit trail is written last, after the job has been queued, and this index refuses it.
	execute("CREATE UNIQUE INDEX fault ON audit_entries (firm_id) WHERE firm_id = '" + f.ID + "' AND operation IN ('approve_request', 'send_claim_email')")
	f.Owner.Refused("approve_request", decision, core.Internal)
	f.Settle(t)
	server.Offered(t, 0)
	emails(f, claim).Want("data", "[]")

	execute("DROP INDEX fault")
	f.Owner.Do("approve_request", decision)
	f.Restart(t)
	f.Settle(t)
	server.Offered(t, 1)
}
