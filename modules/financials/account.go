package financials

import (
	"context"
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// Account holds what people decided about a claim's fee, and the figures that
// firm-wide lists read. A claim has one from its first check, cost or decision.
type Account struct {
	core.Record
	ports.OnClaim
	WholeClaim bool                `json:"-"`
	Basis      *ports.Act          `json:"-" gorm:"serializer:json"`
	Exception  *ports.CapException `json:"-" gorm:"serializer:json"`
	// BotChanges wait for a person to confirm the fee.
	BotChanges                []InputChange `json:"-" gorm:"serializer:json"`
	Confirmed                 *ports.Act    `json:"-" gorm:"serializer:json"`
	ConfirmedHurricanePercent core.Percent  `json:"-"`

	Earned   core.Money `json:"earned"`
	Unbilled core.Money `json:"unbilled" audit:"-"`
	// These repeat the statement, for filters and aggregates.
	Received    core.Money `json:"-" audit:"-"`
	Invoiced    core.Money `json:"-" audit:"-"`
	Collected   core.Money `json:"-" audit:"-"`
	Outstanding core.Money `json:"-" audit:"-"`
	Costs       core.Money `json:"-" audit:"-"`
}

// FeeEntry is one change in what a claim has earned. It is dated the day that
// it was figured and never edited, so a past month's total stays as it was.
type FeeEntry struct {
	core.Record
	ports.OnClaim
	Date   core.Date  `json:"date"`
	Month  string     `json:"-"`
	Amount core.Money `json:"amount"`
	// Earned is the claim's total after this entry.
	Earned core.Money `json:"earned"`
	Cause  string     `json:"cause"`
	Author core.Party `json:"author" gorm:"serializer:json"`
}

const monthLayout = "2006-01"

// open finds a claim, locking it in a write, and gathers its books.
func (m *Module) open(ctx context.Context, idOrNumber string) (ports.Claim, books, error) {
	claim, err := m.Claims.Find(ctx, idOrNumber)
	if err != nil {
		return claim, books{}, err
	}
	b, err := m.gather(ctx, claim)
	return claim, b, err
}

func (m *Module) gather(ctx context.Context, claim ports.Claim) (books, error) {
	b := books{terms: termsOf(claim, core.Zone(ctx)), account: Account{OnClaim: ports.On(claim)}}
	accounts, err := m.Store.Accounts().OfClaim(ctx, claim.ID)
	if err != nil || len(accounts) == 0 {
		return b, err
	}
	b.account = accounts[0]
	if b.checks, err = m.Store.Checks().OfClaim(ctx, claim.ID); err != nil {
		return b, err
	}
	if b.invoices, err = m.Store.Invoices().OfClaim(ctx, claim.ID); err != nil {
		return b, err
	}
	b.costs, err = m.Store.Costs().OfClaim(ctx, claim.ID)
	return b, err
}

// rebalance stores what follows from books that have just changed: the
// invoices' balances, the account, and an entry if the fee has moved.
func (m *Module) rebalance(ctx context.Context, b books, cause string) (figures, error) {
	f := b.figure()
	for i, was := range b.invoices {
		if now := &f.Invoices[i]; now.Paid != was.Paid || now.Balance != was.Balance || now.Status != was.Status {
			if err := m.Store.Invoices().Save(ctx, now); err != nil {
				return f, err
			}
		}
	}
	if moved := f.Fee.Earned - b.account.Earned; moved != 0 {
		day := orToday(ctx, b.broughtForward)
		if err := m.Store.AddFeeEntry(ctx, &FeeEntry{
			OnClaim: b.account.OnClaim, Date: day, Month: day.Format(monthLayout),
			Amount: moved, Earned: f.Fee.Earned, Cause: cause, Author: core.ActorOf(ctx).Party,
		}); err != nil {
			return f, err
		}
	}
	b.account.Earned, b.account.Unbilled = f.Fee.Earned, f.Fee.Unbilled
	b.account.Received, b.account.Costs = f.Payments.Received, f.Costs
	b.account.Invoiced, b.account.Collected, b.account.Outstanding = f.Fee.Invoiced, f.Fee.Collected, f.Fee.Outstanding
	return f, m.Store.Accounts().Save(ctx, &b.account)
}

// ClaimChanged implements ports.ClaimWatcher.
func (m *Module) ClaimChanged(ctx context.Context, before *ports.Claim, after ports.Claim) error {
	if before == nil {
		return nil
	}
	changes := termsOf(*before, core.Zone(ctx)).changesTo(termsOf(after, core.Zone(ctx)))
	if len(changes) == 0 {
		return nil
	}
	b, err := m.gather(ctx, after)
	if err != nil || b.account.ID == "" {
		return err
	}
	var described []string
	for _, change := range changes {
		described = append(described, change.String())
		if core.ActorOf(ctx).Automated() && len(b.checks) > 0 {
			b.account.noteBotChange(change)
		}
	}
	_, err = m.rebalance(ctx, b, "Changed "+strings.Join(described, ", "))
	return err
}

// noteBotChange keeps one change a field, from its earliest value. One that was undone stays:
// while loss_state was another, the inputs of this state's law went unwatched.
func (a *Account) noteBotChange(change InputChange) {
	if i := slices.IndexFunc(a.BotChanges, func(c InputChange) bool { return c.Field == change.Field }); i >= 0 {
		change.From = a.BotChanges[i].From
		a.BotChanges = slices.Delete(a.BotChanges, i, i+1)
	}
	a.BotChanges = append(a.BotChanges, change)
}
