package store_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/claimdesk/claimdesk/adapters/store"
	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

func TestAKeyStopsAsSoonAsAnotherProcessDisablesIt(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		other := connect(t, f.Config).Pool()
		for range 20 {
			for _, disabled := range []bool{false, true} {
				if _, err := other.ExecContext(t.Context(), "UPDATE bots SET disabled = $1 WHERE firm_id = $2", disabled, f.ID); err != nil {
					t.Fatal(err)
				}
				for range 2 { // the second may be remembered
					if _, err := f.Actors.ByKey(t.Context(), f.Bot.Key); core.Is(err, core.Unauthorized) != disabled {
						t.Fatalf("with the bot disabled %t, its key gave %v", disabled, err)
					}
				}
			}
		}
	})
}

func TestOddTextsReadBackFromSQLiteAsStored(t *testing.T) {
	t.Parallel()
	f := apptest.NewServer(t, apptest.SQLite, nil).NewFirm(t)
	db, ctx := connect(t, f.Config), asFirm(t.Context(), f.ID)
	core.CallOf(ctx).Scope.AllTeams = true
	for _, text := range []string{"", "0", "007", "1e3", " ", "a\x00b", "\x00", "caf\xe9 \xfe", "ÿþ", "null"} {
		stored := ports.Claim{Number: core.NewID(), NameOrder: &text, FileNumber: text, StatusNote: "after"}
		var read ports.Claim
		err := db.Write(ctx, func(ctx context.Context) (err error) {
			if err = (store.Claims{}).Insert(ctx, &stored); err == nil {
				read, err = store.Claims{}.Find(ctx, stored.ID)
			}
			return err
		})
		if err != nil || read.NameOrder == nil || *read.NameOrder != text || read.FileNumber != text || read.StatusNote != "after" || read.TeamID != nil {
			t.Errorf("%q: %v: it read back as %+v", text, err, read)
		}
	}
}

func TestTheLogIsCopiedIntoTheDatabaseWhenWritesPause(t *testing.T) {
	t.Parallel()
	const size = 8 << 20
	path := filepath.Join(t.TempDir(), app.DatabaseFile)
	db := connect(t, app.Config{DataDir: filepath.Dir(path)})
	_, err := db.Pool().ExecContext(t.Context(), "CREATE TABLE large AS SELECT zeroblob(?)", size)
	if err == nil {
		err = db.Write(t.Context(), func(context.Context) error { return nil })
	}
	for deadline := time.Now().Add(time.Minute); err == nil && time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		var file os.FileInfo
		if file, err = os.Stat(path); err == nil && file.Size() > size {
			return
		}
	}
	t.Errorf("the database file never grew: %v", err)
}
