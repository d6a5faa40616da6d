package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// amid waits until the clients have got some more through, so that trouble
// always meets work under way and each recovery is seen.
func (s *site) amid(ctx context.Context, random *rand.Rand) error {
	target := s.client.acknowledged.Load() + workers + random.Int64N(5*workers)
	for s.client.acknowledged.Load() < target {
		if ctx.Err() != nil || s.client.abandoned.Load() {
			return errors.New("the clients have stopped")
		}
		time.Sleep(time.Millisecond)
	}
	time.Sleep(time.Duration(random.Int64N(int64(10 * time.Millisecond))))
	return nil
}

// inTurn does each thing amid the clients' work, so many times over.
func (s *site) inTurn(ctx context.Context, rounds int, steps ...func(context.Context) error) error {
	random := rand.New(rand.NewPCG(s.seed, 0)) //nolint:gosec // seeded on purpose
	for i := range rounds * len(steps) {
		if err := s.amid(ctx, random); err != nil {
			return err
		}
		if err := steps[i%len(steps)](ctx); err != nil {
			return err
		}
	}
	if err := s.amid(ctx, random); err != nil || s.client.retries.Load() > 0 {
		return err
	}
	return errors.New("no client had to retry, so nothing was shown")
}

func killServer(ctx context.Context, s *site) (string, error) {
	return fmt.Sprintf("%d kills", s.kills), s.inTurn(ctx, s.kills, s.servers[0].killAndStart)
}

func killInTurn(ctx context.Context, s *site) (string, error) {
	return fmt.Sprintf("%d kills of each", s.crashes), s.inTurn(ctx, s.crashes, s.servers[0].killAndStart, s.servers[1].killAndStart, s.postgres.Crash)
}

// fillDisk stops the server's files from growing, which needs no privilege, and lets them again with no restart.
func fillDisk(ctx context.Context, s *site) (string, error) {
	c := s.client
	c.diskMayFill.Store(true)
	limit := func(bytes string) error {
		return exec.CommandContext(ctx, "prlimit", "--pid", strconv.Itoa(s.servers[0].cmd.Process.Pid), "--fsize="+bytes+":").Run() //nolint:gosec // our own child
	}
	expect := func(status int, words string, r request) error {
		got, err := c.try(ctx, r)
		if err == nil && (got.status != status || !strings.Contains(got.body, words)) {
			err = fmt.Errorf("with a full disk, %s %s gave %d %.300s", r.method, r.path, got.status, got.body)
		}
		return err
	}
	return "507 for writes and uploads, 200 for reads, and recovery with no restart", s.inTurn(ctx, 1, func(ctx context.Context) error {
		claims, err := c.read(ctx, "/api/v1/claims")
		if err != nil {
			return err
		}
		claim := "/api/v1/claims/" + claims.get("data.0.id").Str
		link, err := c.do(ctx, request{method: http.MethodPost, path: claim + "/upload-links", body: "{}"})
		if err != nil {
			return err
		}
		const room, full = 16 << 20, http.StatusInsufficientStorage
		err = errors.Join(
			limit(strconv.Itoa(room)),
			expect(full, "storage_full", request{method: http.MethodPut, path: pathOf(link.get("url").Str) + "big.bin", body: strings.Repeat("x", room+1000)}),
			limit("1"),
			expect(full, "disk is full", request{method: http.MethodPost, path: claim + "/notes", body: `{"body":"Refused."}`}),
			expect(http.StatusOK, "claim_number", request{method: http.MethodGet, path: claim}),
			expect(http.StatusOK, "ok", request{method: http.MethodGet, path: "/healthz"}),
		)
		for err == nil && c.retries.Load() < workers && !c.abandoned.Load() { // so that the clients meet it too
			time.Sleep(retryPause)
		}
		return errors.Join(err, limit("unlimited"))
	})
}
