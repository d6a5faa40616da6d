package op

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/claimdesk/claimdesk/core"
)

const (
	windowSeconds = 60
	// leasesPerLimit sizes a lease. One that lapses unused counts against the
	// bot until that server next hears from it, so it must be a small part of the limit.
	leasesPerLimit = 200
)

// Window is a bot's calls of the last minute. It counts by the second, so its size does not grow with the limit.
type Window []second

type second struct {
	Unix  int64 `json:"at"`
	Calls int   `json:"calls"`
}

// Windows keeps each bot's window where every server sees it.
type Windows interface {
	// ChangeWindow holds off other changes to the window until this one is saved.
	ChangeWindow(ctx context.Context, botID string, change func(*Window)) error
}

// Limiter admits so many calls per bot in any one minute, whatever the surface
// or the server. It leases calls from the window a batch at a time, each good
// for the present second only, so a high limit costs few writes and is never passed.
type Limiter struct {
	perMinute int
	clock     func() time.Time
	shared    Windows
	bots      sync.Map // id to *allowance
}

// allowance is what this server knows of one bot.
type allowance struct {
	mu    sync.Mutex
	lease lease
	// window is used when none is shared.
	window Window
}

// lease is calls that a window has counted ahead, or else the seconds until it has room.
type lease struct {
	second
	wait int
}

// NewLimiter returns a limiter for a server that has no replicas. Zero means no limit.
func NewLimiter(perMinute int, clock func() time.Time) *Limiter {
	return NewSharedLimiter(perMinute, clock, nil)
}

// NewSharedLimiter returns a limiter that counts together with all others on the same windows.
func NewSharedLimiter(perMinute int, clock func() time.Time, shared Windows) *Limiter {
	return &Limiter{perMinute: perMinute, clock: clock, shared: shared}
}

// Admit counts a call, or refuses it and says how long to wait. Refused calls are not counted.
func (l *Limiter) Admit(actor *core.Actor) error {
	if l.perMinute == 0 || actor.Kind != core.Bot {
		return nil
	}
	id := actor.SpenderID()
	kept, known := l.bots.Load(id)
	if !known {
		kept, _ = l.bots.LoadOrStore(id, new(allowance))
	}
	a := kept.(*allowance) //nolint:forcetypeassert // nothing else is stored
	a.mu.Lock()
	defer a.mu.Unlock()

	// A refusal stands for its second too, so a flood costs one write a second.
	if now := l.clock().Unix(); a.lease.Unix != now || (a.lease.Calls == 0 && a.lease.wait == 0) {
		if err := l.renew(a, id, now); err != nil {
			return err
		}
	}
	if wait := a.lease.wait; wait > 0 {
		err := core.Errorf(core.RateLimited, "This bot has made its %d calls for the minute. Try again in %d seconds.", l.perMinute, wait)
		err.RetryAfter = wait
		return err
	}
	a.lease.Calls--
	return nil
}

func (l *Limiter) renew(a *allowance, botID string, now int64) error {
	unused := a.lease.second
	a.lease = lease{} // so that nothing is given back twice, if the save's outcome is unknown
	if l.shared == nil {
		a.lease = a.window.lend(unused, now, l.perMinute)
		return nil
	}
	var next lease
	// The lease is for every waiting call, so no one of them may cancel it.
	err := l.shared.ChangeWindow(context.Background(), botID, func(w *Window) { next = w.lend(unused, now, l.perMinute) })
	if err == nil {
		a.lease = next
	}
	return err
}

// lend takes back what is left of an old lease, and makes a new one.
func (w *Window) lend(unused second, now int64, limit int) lease {
	w.add(unused.Unix, -unused.Calls)
	// A second that is a little ahead comes from a server whose clock is.
	*w = slices.DeleteFunc(*w, func(s second) bool { return s.Calls <= 0 || max(now-s.Unix, s.Unix-now) >= windowSeconds })
	room, oldest := limit, now
	for _, s := range *w {
		room, oldest = room-s.Calls, min(oldest, s.Unix)
	}
	if room <= 0 {
		return lease{Unix: now, wait: int(oldest + windowSeconds - now)}
	}
	calls := min(room, max(1, limit/leasesPerLimit))
	w.add(now, calls)
	return lease{second: second{now, calls}}
}

func (w *Window) add(unix int64, calls int) {
	if i := slices.IndexFunc(*w, func(s second) bool { return s.Unix == unix }); i >= 0 {
		(*w)[i].Calls += calls
	} else if calls > 0 {
		*w = append(*w, second{unix, calls})
	}
}
