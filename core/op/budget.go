package op

import (
	"context"
	"math"
	"sync/atomic"
	"time"

	"github.com/claimdesk/claimdesk/core"
)

// Free is the Weight of an operation that costs nothing, and so works with every budget spent.
const Free = -1

// SessionWindow is how long an MCP session's budget runs from its first charge.
const SessionWindow = 12 * time.Hour

// StandardPrice is the units that a call costs unless the firm says otherwise. A bulk call costs that for each row.
func (o *Operation) StandardPrice() int {
	switch {
	case o.Weight != 0:
		return max(o.Weight, 0)
	case o.Kind == Read:
		return 1
	}
	return 2
}

// Price is the units that a call costs in a firm.
func (o *Operation) Price(firm core.Firm) int {
	if o.Each != nil {
		return o.Each.Price(firm)
	}
	if price, set := firm.PriceWeights[o.Name]; set {
		return price
	}
	return o.StandardPrice()
}

// UsageField is the part that MCP adds to every reply.
const UsageField = "usage"

// Usage is what a call cost. What remains is given only under a limit.
type Usage struct {
	PriceWeight            int  `json:"price_weight"`
	UnitsCharged           int  `json:"units_charged"`
	UnitsRemaining         *int `json:"units_remaining,omitempty"`
	DailyRemaining         *int `json:"daily_remaining,omitempty"`
	SessionBudgetRemaining *int `json:"session_budget_remaining,omitempty"`
}

// Tally is the units spent in a period.
type Tally struct {
	Units  int
	EndsAt time.Time
}

// Spending is a bot's tallies. They are kept only while a limit applies.
type Spending struct{ Day, Session Tally }

// Ledger stores the calling bot's spending, under its SpenderID.
type Ledger interface {
	// Spending is zero for a new bot. In a write it holds other charges until the commit.
	Spending(ctx context.Context) (Spending, error)
	SaveSpending(ctx context.Context, spending Spending) error
}

// bill is one call's price and the limits that it counts against. Zero is no limit.
type bill struct {
	price, daily, session int
	// byRow is set when the steps are charged, and not the call itself.
	byRow bool
	steps atomic.Int64
	// owed is set once a plugin has made a change, which stays even if its tool then fails.
	owed atomic.Bool
	// waived is set when the call costs nothing after all.
	waived bool
	// after is the spending as the call's charge left it.
	after *Spending
}

func (b *bill) open(actor *core.Actor, operation *Operation) {
	if actor.Kind != core.Bot || actor.Plugin != nil {
		return
	}
	b.price, b.daily, b.byRow = operation.Price(actor.Firm), actor.DailyQuota, operation.Each != nil
	if actor.Via == core.ViaMCP {
		b.session = actor.Firm.SessionBudget
	}
}

func (b *bill) limited() bool { return b.daily > 0 || b.session > 0 }
func (b *bill) counted() bool { return b.limited() && b.price > 0 && !b.waived }

// Waive makes the current call free, for a handler that could not give what was asked for and says so in its reply.
func Waive(ctx context.Context) {
	if r, err := admittedOf(ctx); err == nil {
		r.bill.waived = true
	}
}

func (r *admitted) spending(ctx context.Context) (Spending, error) {
	spending, err := r.dispatcher.Ledger.Spending(ctx)
	now := core.Now(ctx)
	if !spending.Day.EndsAt.After(now) {
		spending.Day = Tally{EndsAt: core.Today(ctx).AddDays(1).Start(core.Zone(ctx)).UTC()}
	}
	if !spending.Session.EndsAt.After(now) {
		spending.Session = Tally{}
	}
	return spending, err
}

func (t Tally) against(limit int, window time.Duration) *core.Budget {
	if limit == 0 {
		return nil
	}
	return &core.Budget{Limit: limit, Consumed: t.Units, Remaining: max(limit-t.Units, 0), WindowMinutes: int(window.Minutes()), ResetsAt: t.EndsAt}
}

func (b *bill) refusal(spending Spending, now time.Time) error {
	var err *core.Error
	switch day, session := spending.Day.against(b.daily, 0), spending.Session.against(b.session, SessionWindow); {
	case session != nil && session.Remaining < b.price:
		err = core.Errorf(core.SessionBudgetExhausted, "Nothing was done: this call costs %d units, and the MCP session has %d of its %d left. "+
			"Do not retry. Tell the user what is unfinished; an owner of the firm can raise the budget.", b.price, session.Remaining, b.session)
		err.Budget = session
	case day != nil && day.Remaining < b.price:
		err = core.Errorf(core.DailyQuotaExhausted, "Nothing was done: this call costs %d units, and the bot has %d of today's %d left. "+
			"The quota starts again at the firm's midnight, and an owner can raise it.", b.price, day.Remaining, b.daily)
		err.Budget, err.RetryAfter = day, int(math.Ceil(day.ResetsAt.Sub(now).Seconds()))
	default:
		return nil
	}
	return err
}

// afford refuses a call before it does any work. A bulk call's rows each ask for
// themselves, since those that an interrupted call made are replayed for nothing.
func (r *admitted) afford(ctx context.Context) error {
	if !r.bill.counted() || r.bill.byRow {
		return nil
	}
	spending, err := r.spending(ctx)
	if err != nil {
		return err
	}
	return r.bill.refusal(spending, core.Now(ctx))
}

// charge runs in the call's transaction. It looks again, under a lock, so that
// calls made together, on any number of servers, cannot pass a limit.
func (r *admitted) charge(ctx context.Context) error {
	b := &r.bill
	if !b.counted() || b.byRow {
		return nil
	}
	spending, err := r.spending(ctx)
	if err != nil {
		return err
	}
	// A composite's changes are made by now, so it is too late to say that nothing was done.
	if err := b.refusal(spending, core.Now(ctx)); err != nil && (!r.operation.composite || r.operation.Kind == Read) {
		return err
	}
	if b.daily > 0 {
		spending.Day.Units += b.price
	}
	if b.session > 0 {
		if spending.Session.Units += b.price; spending.Session.EndsAt.IsZero() {
			spending.Session.EndsAt = core.Now(ctx).Add(SessionWindow)
		}
	}
	b.after = &spending
	return r.dispatcher.Ledger.SaveSpending(ctx, spending)
}

func (r *admitted) usage(ctx context.Context, result Result) (usage Usage, err error) {
	b := &r.bill
	usage = Usage{PriceWeight: b.price, UnitsCharged: int(b.steps.Load())}
	if result.Replayed || result.DryRun {
		b.after = nil // any charge was rolled back
	} else if !b.byRow && !b.waived {
		usage.UnitsCharged += b.price
	}
	if !b.limited() {
		return usage, nil
	}
	if b.after == nil {
		b.after = &Spending{}
		err = r.dispatcher.Runner.read(ctx, r.call, false, func(ctx context.Context) (err error) {
			*b.after, err = r.spending(ctx)
			return err
		})
	}
	least := math.MaxInt
	if day := b.after.Day.against(b.daily, 0); day != nil {
		usage.DailyRemaining, least = &day.Remaining, day.Remaining
	}
	if session := b.after.Session.against(b.session, 0); session != nil {
		usage.SessionBudgetRemaining, least = &session.Remaining, min(least, session.Remaining)
	}
	usage.UnitsRemaining = &least
	return usage, err
}

// Budgets returns how the calling bot's limits stand. Each is nil unless set.
func Budgets(ctx context.Context) (daily, session *core.Budget, err error) {
	r, err := admittedOf(ctx)
	if err != nil {
		return nil, nil, err
	}
	actor := r.call.Actor
	if actor.Kind != core.Bot || (actor.DailyQuota == 0 && actor.Firm.SessionBudget == 0) {
		return nil, nil, nil
	}
	spending, err := r.spending(ctx)
	return spending.Day.against(actor.DailyQuota, 0), spending.Session.against(actor.Firm.SessionBudget, SessionWindow), err
}
