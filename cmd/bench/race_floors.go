package main

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"

	"github.com/claimdesk/claimdesk/core/op"
)

// startFixedFloor serves our own list of 25, ready-made, through the same SDK.
func startFixedFloor(ctx context.Context, setup *field) (side, error) {
	w := setup.home
	list, err := w.app.Dispatcher.Call(ctx, w.owner, "search_claims", op.Args{}, op.Exact)
	if err != nil {
		return side{}, err
	}
	self, err := os.Executable()
	if err != nil {
		return side{}, err
	}
	server, err := start(ctx, self, "--"+floorFlag, string(list.Body))
	if err != nil {
		return side{}, err
	}
	w.release = append(w.release, server.stop)
	return side{server: server, ask: func(q question) (call, error) {
		if q.job != listJob {
			return nil, nil //nolint:nilnil // this side sits the job out
		}
		request, err := toolRequest(ctx, server.url+"/mcp", floorTool, op.Args{}, "Authorization", "Bearer "+w.Key)
		return ourMCPReplies.checked(request, q), err
	}}, nil
}

// pendingInsert waits for the commit that holds its row.
type pendingInsert struct {
	claim string
	done  chan error
}

// startDurableFloor is the least that a write can cost: one row with no index, in this
// process, where the rows that arrive together share a commit.
func startDurableFloor(ctx context.Context, setup *field) (side, error) {
	w := setup.home
	db, err := sql.Open("sqlite", filepath.Join(setup.dir, "floor.db")+"?_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)")
	if err != nil {
		return side{}, err
	}
	queue := make(chan pendingInsert, connections)
	w.release = append(w.release, func() error { close(queue); return db.Close() })
	go func() {
		for first := range queue {
			group, err := commitGroup(ctx, db, first, queue)
			for _, insert := range group {
				insert.done <- err
			}
		}
	}()
	_, err = db.ExecContext(ctx, "CREATE TABLE notes (claim_id TEXT, body TEXT)")
	return side{ask: func(q question) (call, error) {
		if q.job != noteJob {
			return nil, nil //nolint:nilnil // this side sits the job out
		}
		return func() (int, error) {
			done := make(chan error, 1)
			queue <- pendingInsert{q.claim, done}
			return 0, <-done
		}, nil
	}}, err
}

func commitGroup(ctx context.Context, db *sql.DB, first pendingInsert, queue chan pendingInsert) ([]pendingInsert, error) {
	group := []pendingInsert{first}
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return group, err
	}
	for {
		if _, err := tx.ExecContext(ctx, "INSERT INTO notes VALUES (?, ?)", group[len(group)-1].claim, noteText); err != nil {
			return group, errors.Join(err, tx.Rollback())
		}
		if len(queue) == 0 {
			return group, tx.Commit()
		}
		group = append(group, <-queue)
	}
}
