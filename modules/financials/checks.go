package financials

import (
	"cmp"
	"context"
	"slices"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

type checkRef struct {
	CheckID string `json:"check_id" is:"required" doc:"From get_claim_financials."`
}

var getCheck = op.Spec{
	Name: "get_check", Title: "Get a check",
	Description: "One recorded check, with its split, its coverage lines and the fee that it earned.",
	Kind:        op.Read, Areas: inClaims, Snapshot: true,
}

func (m *Module) getCheck(ctx context.Context, in checkRef) (ports.Check, error) {
	check, err := m.Store.Checks().Get(ctx, in.CheckID)
	if err != nil {
		return check, err
	}
	_, b, err := m.open(ctx, check.ClaimID)
	if err != nil {
		return check, err
	}
	return b.figure().check(check.ID), nil
}

// changeCheck applies a change to a check that is not void. The books are as they were before it.
func (m *Module) changeCheck(ctx context.Context, ref checkRef, verb string, change func(*ports.Check, books) error) (ports.Check, error) {
	check, err := m.Store.Checks().Get(ctx, ref.CheckID)
	if err != nil {
		return check, err
	}
	claim, b, err := m.open(ctx, check.ClaimID)
	if err != nil {
		return check, err
	}
	if err := refuseVoid("check", check.Voided); err != nil {
		return check, err
	}
	if err := change(&check, b); err != nil {
		return check, err
	}
	f, err := m.saveCheck(ctx, claim, b, &check, verb)
	if err != nil {
		return check, err
	}
	return f.check(check.ID), nil
}

var correctCheck = op.Spec{
	Name: "correct_check", Title: "Correct a check",
	Description: "Changes what was recorded of a check and re-figures the fee. The audit trail keeps the old values.",
	Kind:        op.Write, Areas: inMoney, Reads: inClaims,
}

type correctInput struct {
	checkRef
	Changes struct {
		TotalAmount      core.Optional[core.Money]           `json:"total_amount" is:"keep,positive"`
		CheckNumber      core.Optional[string]               `json:"check_number" is:"max=100"`
		CheckDate        core.Optional[core.Date]            `json:"check_date" is:"past"`
		Label            core.Optional[string]               `json:"label"`
		BeforePAContract core.Optional[bool]                 `json:"before_pa_contract" doc:"Clear it to go by the dates."`
		DocumentID       core.Optional[string]               `json:"document_id"`
		Allocations      core.Optional[[]ports.Allocation]   `json:"allocations" is:"keep,max=20" doc:"Replaces them all."`
		CoverageLines    core.Optional[[]ports.CoverageLine] `json:"coverage_lines" is:"max=20" doc:"Replaces them all."`
	} `json:"changes" is:"required"`
	why
}

func (m *Module) correctCheck(ctx context.Context, in correctInput) (ports.Check, error) {
	return m.changeCheck(ctx, in.checkRef, "Corrected", func(c *ports.Check, b books) error {
		const prefix = op.ChangesField + "."
		share, changes := allocated(*c, ports.PayFirm), in.Changes
		changes.TotalAmount.Apply(&c.Total)
		changes.CheckNumber.Apply(&c.Number)
		changes.CheckDate.ApplyPtr(&c.Date)
		changes.Label.Apply(&c.Label)
		changes.BeforePAContract.ApplyPtr(&c.BeforePAContract)
		changes.DocumentID.ApplyPtr(&c.DocumentID)
		changes.Allocations.Apply(&c.Allocations)
		changes.CoverageLines.Apply(&c.Lines)
		c.NumberKey, c.Corrected = numberKey(c.Number), in.act(ctx)

		var wrongDocument error
		if changes.DocumentID.Given() {
			wrongDocument = m.checkDocument(ctx, prefix+"document_id", c.ClaimID, c.DocumentID)
		}
		// A truth that lowers the fee must be recordable, and shows as overbilled. Taking more must fit.
		if err := core.Gather(b.faults(*c, prefix), wrongDocument); err != nil || allocated(*c, ports.PayFirm) <= share {
			return err
		}
		return b.with(*c).figure().overreach(*c, prefix)
	})
}

var voidCheck = op.Spec{
	Name: "void_check", Title: "Void a check",
	Description: "Takes a check out of every total and frees its number. It stays on the claim, marked void.",
	Kind:        op.Write, Areas: inMoney, Reads: inClaims,
}

type voidCheckInput struct {
	checkRef
	why
}

func (m *Module) voidCheck(ctx context.Context, in voidCheckInput) (ports.Check, error) {
	return m.changeCheck(ctx, in.checkRef, "Voided", func(c *ports.Check, _ books) error {
		c.Voided = in.act(ctx)
		return nil
	})
}

var recordEndorsementRequest = op.Spec{
	Name: "record_endorsement_request", Title: "Note an endorsement request",
	Description: "Notes that a payee has been asked to sign a check. It sends nothing.",
	Kind:        op.Write, Areas: inClaims, Audience: op.Bots, Route: op.Post("/checks/{check_id}/endorsement-requests"),
}

type endorsementRequestInput struct {
	checkRef
	From string     `json:"from" is:"required" doc:"Who was asked, such as the lender."`
	Date *core.Date `json:"date" is:"past" doc:"Today if not given."`
}

const maxEndorsers = 20

func (m *Module) recordEndorsementRequest(ctx context.Context, in endorsementRequestInput) (ports.Check, error) {
	return m.changeCheck(ctx, in.checkRef, "Asked to endorse", func(c *ports.Check, _ books) error {
		if c.Endorsement == ports.Endorsed || c.Endorsement == ports.Deposited {
			return core.Errorf(core.Conflict, "This check is %s already. If that is a mistake, a person can change its status.", c.Endorsement)
		}
		others := slices.DeleteFunc(c.EndorsementRequests, func(r ports.EndorsementRequest) bool { return core.Fold(r.From) == core.Fold(in.From) })
		if len(others) >= maxEndorsers {
			return core.Invalidf("from", "must be one of the %d payees who have been asked already: a check can list no more", maxEndorsers)
		}
		others = append(others, ports.EndorsementRequest{From: in.From, Date: orToday(ctx, in.Date), By: core.ActorOf(ctx).Party})
		c.Endorsement, c.EndorsementRequests = ports.EndorsementRequested, others
		return nil
	})
}

var setEndorsement = op.Spec{
	Name: "set_endorsement_status", Title: "Set a check's endorsement status",
	Description: "Moves a check along, or back. Setting deposited is deposit_check with today's date.",
	Kind:        op.Write, Areas: inMoney, Reads: inClaims, Overwrites: true,
}

type endorsementInput struct {
	checkRef
	Status ports.Endorsement `json:"endorsement_status" is:"required"`
}

func (m *Module) setEndorsement(ctx context.Context, in endorsementInput) (ports.Check, error) {
	if in.Status == ports.Deposited {
		return m.depositCheck(ctx, depositInput{checkRef: in.checkRef})
	}
	return m.changeCheck(ctx, in.checkRef, "Moved", func(c *ports.Check, _ books) error {
		c.Endorsement, c.DepositedAt = in.Status, nil
		return nil
	})
}

var depositCheck = op.Spec{
	Name: "deposit_check", Title: "Mark a check deposited",
	Description: "Records the deposit. The firm's part of the check then counts as collected, and pays the claim's invoices.",
	Kind:        op.Write, Areas: inMoney, Reads: inClaims, Overwrites: true,
}

type depositInput struct {
	checkRef
	DepositedAt *core.Date `json:"deposited_at" is:"past" doc:"Today if not given."`
}

func (m *Module) depositCheck(ctx context.Context, in depositInput) (ports.Check, error) {
	return m.changeCheck(ctx, in.checkRef, "Deposited", func(c *ports.Check, b books) error {
		if in.DepositedAt != nil && c.Date != nil && in.DepositedAt.Before(*c.Date) {
			return core.Invalidf("deposited_at", "cannot be before the check's date, %s", c.Date)
		}
		if c.Endorsement == ports.Deposited {
			c.DepositedAt = cmp.Or(in.DepositedAt, c.DepositedAt)
			return nil
		}
		// The fee may have fallen since the check was recorded.
		if fee, share := b.figure().Fee, allocated(*c, ports.PayFirm); share > 0 && fee.Collected+share > fee.Billable {
			return core.Errorf(core.Conflict, "This check gives the firm %s, but only %s more may be collected. Change its allocations with correct_check first.",
				share, max(0, fee.Billable-fee.Collected))
		}
		c.Endorsement, c.DepositedAt = ports.Deposited, new(orToday(ctx, in.DepositedAt))
		return nil
	})
}
