package op

import (
	"context"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/claimdesk/claimdesk/core"
)

type oneWindow struct {
	window Window
	writes int
}

func (w *oneWindow) ChangeWindow(_ context.Context, _ string, change func(*Window)) error {
	w.writes++
	change(&w.window)
	return nil
}

var limitedBot = &core.Actor{Kind: core.Bot, ID: "a"}

func TestServersThatLeaseNeverPassTheLimitAndWasteLittle(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		limit := rapid.SampledFrom([]int{1, 120, 399, 1000, 2500}).Draw(t, "limit")
		now, shared := int64(1_800_000_000), &oneWindow{}
		var servers [3]*Limiter
		for i := range servers {
			servers[i] = NewSharedLimiter(limit, func() time.Time { return time.Unix(now, 0) }, shared)
		}
		var admitted []int64
		for range 20 {
			now += rapid.Int64Range(1, 25).Draw(t, "pause")
			for len(admitted) > 0 && admitted[0] <= now-60 {
				admitted = admitted[1:]
			}
			server := servers[rapid.IntRange(0, 2).Draw(t, "server")]
			for range rapid.IntRange(1, limit/2+1).Draw(t, "calls") {
				if server.Admit(limitedBot) != nil {
					if spare := limit - len(admitted); spare > 2*(max(1, limit/leasesPerLimit)-1) {
						t.Fatalf("refused with %d of %d calls unused", spare, limit)
					}
					break
				}
				if admitted = append(admitted, now); len(admitted) > limit {
					t.Fatalf("admitted %d calls in a minute", len(admitted))
				}
			}
		}
	})
}

func TestAHighLimitOrAFloodCostsFewWrites(t *testing.T) {
	for limit, want := range map[int]int{100_000_000: 1, 10: 11} {
		shared := &oneWindow{}
		limiter := NewSharedLimiter(limit, func() time.Time { return time.Unix(1_800_000_000, 0) }, shared)
		for range 5000 {
			_ = limiter.Admit(limitedBot)
		}
		if shared.writes != want {
			t.Errorf("a limit of %d cost %d writes, want %d", limit, shared.writes, want)
		}
	}
}
