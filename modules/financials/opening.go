package financials

import (
	"cmp"
	"context"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

const broughtForward = "Brought forward"

// BringForward implements ports.OpeningBooks. A fee that was collected is a
// fact, so one above what may be billed is recorded, and shows as overbilled.
func (m *Module) BringForward(ctx context.Context, claim ports.Claim, money ports.OpeningMoney) error {
	checks, err := openingChecks(money, claim.Contract.SignedAt != nil)
	if err != nil || len(checks) == 0 {
		return err
	}
	b := books{terms: termsOf(claim, core.Zone(ctx)), account: Account{OnClaim: ports.On(claim)}, broughtForward: money.ReceivedOn}
	if b.broughtForward == nil && claim.ClosedAt != nil {
		b.broughtForward = new(core.DateOf(claim.ClosedAt.In(core.Zone(ctx))))
	}
	for _, check := range checks {
		check.OnClaim, check.Author = ports.On(claim), core.ActorOf(ctx).Party
		if err := m.Store.Checks().Save(ctx, &check); err != nil {
			return err
		}
		b = b.with(check)
	}
	if _, err := m.rebalance(ctx, b, broughtForward); err != nil || money.ReceivedOn == nil {
		return err // only a dated check bears on deadlines
	}
	return m.Deadlines.Refigure(ctx, claim)
}

// openingChecks makes a check for each part of the money. What nothing places
// before or after the contract is left so, and earns no fee until it is dated.
func openingChecks(money ports.OpeningMoney, signed bool) (checks []ports.Check, err error) {
	before, after := money.BeforeContract, money.AfterContract
	total := cmp.Or(money.Received, before+after)
	rest := total - before - after
	if rest < 0 {
		return nil, core.Invalidf("received", "(%s) cannot be less than what was paid before and after the contract (%s)", total, before+after)
	}
	if after == 0 && (money.FeeCollected > 0 || before > 0) && (money.ReceivedOn == nil || !signed) {
		after, rest = rest, 0
	}
	fee := money.FeeCollected
	if fee > total {
		return nil, core.Invalidf("fee_collected", "(%s) cannot be more than the money received (%s)", fee, total)
	}
	add := func(amount core.Money, date *core.Date, beforeContract *bool) {
		if amount == 0 {
			return
		}
		share := min(fee, amount)
		fee -= share
		checks = append(checks, ports.Check{
			Label: broughtForward, Total: amount, Date: date, BeforePAContract: beforeContract, Endorsement: ports.Deposited, DepositedAt: date,
			Allocations: keep([]ports.Allocation{{PayeeType: ports.PayFirm, Amount: share}, {PayeeType: ports.PayClient, Amount: amount - share}},
				func(a ports.Allocation) bool { return a.Amount > 0 }),
		})
	}
	add(after, money.ReceivedOn, new(false))
	add(rest, money.ReceivedOn, nil)
	add(before, nil, new(true))
	return checks, nil
}
