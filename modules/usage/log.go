package usage

import (
	"context"
	"log/slog"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

const (
	flushEvery = time.Second
	// batchSize keeps a flush from holding the database's writer for long.
	batchSize = 500
	// flushAt is high because on SQLite every commit makes readers forget their pages, and the store its bots.
	flushAt = 10_000
	// maxWaiting bounds memory while the database is slow or away.
	maxWaiting   = 50_000
	maxBodyBytes = 4096
	totalsDays   = 400
)

// Request is one call by a bot.
type Request struct {
	ID           string    `json:"id"`
	CreatedAt    time.Time `json:"created_at"`
	BotID        string    `json:"bot_id"`
	Via          core.Via  `json:"via"`
	Operation    string    `json:"operation"`
	Status       int       `json:"status"`
	ErrorCode    core.Code `json:"error_code,omitempty"`
	Microseconds int64     `json:"microseconds"`
	InputBytes   int       `json:"input_bytes"`
	ReplyBytes   int       `json:"reply_bytes"`
	PriceWeight  int       `json:"price_weight"`
	UnitsCharged int       `json:"units_charged"`
	Address      string    `json:"address"`
	UserAgent    string    `json:"user_agent"`
	Input        string    `json:"input,omitempty"`
	Reply        string    `json:"reply,omitempty"`
}

// Log stores bots' calls in batches, so that no call waits for its own entry.
// A crash loses the last second of it. Budgets and the audit trail do not depend on it.
type Log struct {
	Store  Store
	Runner *op.Runner
	// Days is how long requests are kept. With zero, only daily totals are.
	Days   int
	Bodies bool
	Errors *slog.Logger

	flushing sync.Mutex
	mu       sync.Mutex // guards the rest
	waiting  map[string]*batch
	count    int
	dropped  int
	timer    *time.Timer
	closed   bool
}

type batch struct {
	firm     core.Firm
	requests []Request
}

// Observe is an op.Observer.
func (l *Log) Observe(event op.Event) {
	if event.Actor.Kind != core.Bot || event.Operation == nil {
		return
	}
	request, firm := l.entry(event), event.Actor.Firm
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.count == maxWaiting || l.closed {
		l.dropped++
		return
	}
	if l.count++; l.count == 1 {
		l.waiting, l.timer = map[string]*batch{}, time.AfterFunc(flushEvery, l.Flush)
	} else if l.count == flushAt {
		l.timer.Reset(0)
	}
	if l.waiting[firm.ID] == nil {
		l.waiting[firm.ID] = &batch{firm: firm}
	}
	l.waiting[firm.ID].requests = append(l.waiting[firm.ID].requests, request)
}

func (l *Log) entry(event op.Event) Request {
	actor, reply := event.Actor, event.Result.Body
	request := Request{
		CreatedAt: l.Runner.Now(), BotID: actor.ID, Via: actor.Via, Operation: event.Operation.Name, Status: event.Result.Status(event.Operation),
		Microseconds: event.Duration.Microseconds(), PriceWeight: event.Operation.Price(actor.Firm), UnitsCharged: event.Result.Usage.UnitsCharged,
		Address: actor.Origin.Address, UserAgent: cut(actor.Origin.UserAgent, 200),
	}
	if event.Err != nil {
		request.Status, request.ErrorCode, reply = event.Err.Code.Status(), event.Err.Code, event.Err.JSON()
	}
	for name, value := range event.Args {
		request.InputBytes += len(name) + len(value)
	}
	request.ReplyBytes = len(reply)
	if l.Bodies {
		request.Input, request.Reply = redacted(event.Args.JSON()), redacted(reply)
	}
	return request
}

// sensitive matches a JSON member that may hold a credential, a signed link or a file, even if it is cut short.
var sensitive = regexp.MustCompile(`(?i)("[\w-]*(?:password|secret|token|authorization|key|url|base64|data)"\s*:\s*)"(?:[^"\\]|\\.)*"?`)

func redacted(body []byte) string {
	body = body[:min(len(body), 2*maxBodyBytes)]
	return cut(sensitive.ReplaceAllString(string(body), `$1"[redacted]"`), maxBodyBytes)
}

// cut also makes text fit for any database.
func cut(text string, bytes int) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text[:min(len(text), bytes)], ""), "\x00", "")
}

// Flush stores what is waiting.
func (l *Log) Flush() {
	l.flushing.Lock()
	defer l.flushing.Unlock()
	l.mu.Lock()
	waiting, dropped := l.waiting, l.dropped
	if l.timer != nil {
		l.timer.Stop()
	}
	l.waiting, l.count, l.dropped = nil, 0, 0
	l.mu.Unlock()

	if dropped > 0 {
		l.Errors.Warn("the request log fell behind", "dropped", dropped)
	}
	var group errgroup.Group
	group.SetLimit(4) // some at once share a commit
	for _, b := range waiting {
		// Each batch then has few bots, and so few totals to add to.
		slices.SortStableFunc(b.requests, func(x, y Request) int { return strings.Compare(x.BotID, y.BotID) })
		for requests := range slices.Chunk(b.requests, batchSize) {
			group.Go(func() error { return l.store(b.firm, requests) })
		}
	}
	if err := group.Wait(); err != nil {
		l.Errors.Warn("the request log lost some calls", "error", err)
	}
}

var upkeep = op.Spec{Name: "keep_request_log"}

func (l *Log) store(firm core.Firm, requests []Request) error {
	for i := range requests {
		requests[i].ID = core.NewID()
	}
	totals := totalsOf(requests, firm.Zone)
	return l.Runner.Write(context.Background(), core.SystemActor(firm), &upkeep, func(ctx context.Context) error {
		if l.Days > 0 {
			if err := l.Store.InsertRequests(ctx, requests); err != nil {
				return err
			}
		}
		return l.Store.AddTotals(ctx, totals)
	})
}

// Close stores what is waiting, and takes no more.
func (l *Log) Close() error {
	l.mu.Lock()
	l.closed = true
	l.mu.Unlock()
	l.Flush()
	return nil
}

// Chore forgets what is past its time.
func (l *Log) Chore() ports.Chore {
	return ports.Chore{Name: upkeep.Name, Every: time.Hour, Run: func(ctx context.Context, actor *core.Actor) error {
		return l.Runner.Write(ctx, actor, &upkeep, func(ctx context.Context) error {
			return l.Store.Forget(ctx, core.Now(ctx).AddDate(0, 0, -l.Days), core.Today(ctx).AddDays(-totalsDays))
		})
	}}
}
