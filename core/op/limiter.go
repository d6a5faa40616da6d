package op

import (
	"sync"
	"time"

	"github.com/claimdesk/claimdesk/core"
)

// Limiter admits so many calls per bot in any one minute, whatever the surface.
type Limiter struct {
	perMinute int
	clock     func() time.Time

	mu      sync.Mutex
	windows map[string]*window
}

// window counts calls by the second, so its size does not grow with the limit.
type window [60]struct {
	second int64
	calls  int
}

// NewLimiter returns a limiter. Zero means no limit.
func NewLimiter(perMinute int, clock func() time.Time) *Limiter {
	return &Limiter{perMinute: perMinute, clock: clock, windows: map[string]*window{}}
}

// Admit counts a call, or refuses it and says how long to wait. Refused calls are not counted.
func (l *Limiter) Admit(actor *core.Actor) error {
	if l.perMinute == 0 || actor.Kind != core.Bot {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	w := l.windows[actor.ID]
	if w == nil {
		w = new(window)
		l.windows[actor.ID] = w
	}

	const span = int64(len(window{}))
	now := l.clock().Unix()
	calls, oldest := 0, now
	for _, slot := range w {
		if slot.second > now-span && slot.second <= now {
			calls, oldest = calls+slot.calls, min(oldest, slot.second)
		}
	}
	if calls >= l.perMinute {
		wait := int(oldest + span - now)
		err := core.Errorf(core.RateLimited, "This bot has made its %d calls for the minute. Try again in %d seconds.", l.perMinute, wait)
		err.RetryAfter = wait
		return err
	}
	slot := &w[now%span]
	if slot.second != now {
		slot.second, slot.calls = now, 0
	}
	slot.calls++
	return nil
}
