package store_test

import (
	"context"
	"testing"

	"github.com/claimdesk/claimdesk/adapters/store"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
)

func TestMergingEndsWhileWritesGoOn(t *testing.T) {
	t.Parallel()
	db := connect(t, apptest.NewServer(t, apptest.SQLite, nil).Config)
	var rows, steps int
	index := func(words int) error {
		rows++
		_, err := db.Pool().ExecContext(t.Context(), `INSERT INTO claims_search (rowid, grams)
			WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
			SELECT ?, group_concat(i || hex(zeroblob(100)), ' ') FROM n`, words, rows)
		return err
	}
	if err := index(5000); err != nil { // enough for several steps
		t.Fatal(err)
	}
	for first, more := true, true; more; first = false {
		if steps++; steps > 10 {
			t.Fatal("each write makes the merge start over")
		}
		err := index(1)
		if err == nil {
			err = db.Write(asFirm(t.Context(), "firm"), func(ctx context.Context) (err error) {
				more, err = store.Search{}.MergeIndexes(ctx, first)
				return err
			})
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if steps < 3 {
		t.Errorf("the merge stopped after %d steps, with work left", steps)
	}
}
