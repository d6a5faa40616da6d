package store_test

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/claimdesk/claimdesk/adapters/store"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
)

func asFirm(ctx context.Context, id string) context.Context {
	return core.WithCall(ctx, &core.Call{Actor: core.SystemActor(core.Firm{ID: id})})
}

func TestOneFirmsFloodLeavesRoomForAnother(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		db := connect(t, f.Config)
		limited, cancel := context.WithTimeout(t.Context(), 20*time.Second)
		defer cancel()
		flooding, quiet := asFirm(limited, "flooding"), asFirm(limited, f.ID)
		const flood = 400

		// Snapshots that never end would take every connection.
		var started, ended sync.WaitGroup
		holding, release := make(chan struct{}, flood), make(chan struct{})
		started.Add(flood)
		for range flood {
			ended.Go(func() {
				started.Done()
				_ = db.Read(flooding, true, func(context.Context) error {
					holding <- struct{}{}
					select {
					case <-release:
					case <-limited.Done():
					}
					return nil
				})
			})
		}
		started.Wait()
		for range 4 { // the smallest share
			<-holding
		}
		if err := db.Read(quiet, true, func(ctx context.Context) error { _, err := store.Firms{}.Members(ctx); return err }); err != nil || limited.Err() != nil {
			t.Errorf("the other firm's read waited for the flood: %v", err)
		}
		close(release)
		ended.Wait()

		// Writes are held back until all have queued, and then let through one at a time.
		var done atomic.Int32
		turn := make(chan struct{})
		started.Add(flood)
		for range flood {
			ended.Go(func() {
				started.Done()
				_ = db.Write(flooding, func(context.Context) error { <-turn; done.Add(1); return nil })
			})
		}
		started.Wait()
		ahead := make(chan int32, 1)
		ended.Go(func() { _ = db.Write(quiet, func(context.Context) error { ahead <- done.Load(); return nil }) })
		for ticks := time.Tick(time.Millisecond); len(ahead) == 0 && limited.Err() == nil; <-ticks {
			select {
			case turn <- struct{}{}:
			default:
			}
		}
		close(turn)
		if ended.Wait(); len(ahead) == 0 {
			t.Fatal("the other firm's write never ran")
		}
		if waited := <-ahead; waited > flood/3 {
			t.Errorf("the other firm's write waited behind %d of %d", waited, flood)
		}
	})
}

func TestAnImportLearnsThatAWriteIsWaiting(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		db := connect(t, f.Config)
		limited, cancel := context.WithTimeout(t.Context(), 20*time.Second)
		defer cancel()
		var other sync.WaitGroup
		err := db.Write(asFirm(limited, f.ID), func(ctx context.Context) error {
			awaited, err := store.Imports{}.Awaited(ctx)
			if err != nil {
				return err
			}
			if onPostgres := f.Config.DatabaseURL != ""; awaited() != onPostgres {
				t.Errorf("alone, awaited is %v", !onPostgres)
			}
			other.Go(func() { _ = db.Write(asFirm(limited, "other"), func(context.Context) error { return nil }) })
			for !awaited() && limited.Err() == nil {
				runtime.Gosched()
			}
			return limited.Err()
		})
		if other.Wait(); err != nil {
			t.Error(err)
		}
	})
}
