package financials

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// decide records a person's decision on a claim's account, and returns the fee as it then stands.
func (m *Module) decide(ctx context.Context, ref ports.ClaimRef, cause string, decision func(*books) error) (ports.Fee, error) {
	_, b, err := m.open(ctx, ref.Claim)
	if err == nil {
		err = decision(&b)
	}
	if err != nil {
		return ports.Fee{}, err
	}
	f, err := m.rebalance(ctx, b, cause)
	return f.Fee, err
}

var confirmFee = op.Spec{
	Name: "confirm_fee", Title: "Confirm the fee",
	Description: "Says that you have checked the fee against the contract, which clears its to_confirm list and lets it be invoiced.",
	Kind:        op.Write, Areas: inMoney, Reads: inClaims,
}

type confirmInput struct {
	ports.ClaimRef
	Earned core.Money `json:"earned" is:"required" doc:"The fee that you checked. It is refused if the fee has moved since."`
}

func (m *Module) confirmFee(ctx context.Context, in confirmInput) (ports.Fee, error) {
	return m.decide(ctx, in.ClaimRef, "Fee confirmed", func(b *books) error {
		fee := b.figure().Fee
		if in.Earned != fee.Earned {
			return core.Invalidf("earned", "is %s, but the fee now stands at %s: check its working and confirm that", in.Earned, fee.Earned)
		}
		b.account.BotChanges, b.account.Confirmed = nil, why{}.act(ctx)
		if b.terms.state == "FL" && b.terms.hurricane && fee.AppliedPercent != nil {
			b.account.ConfirmedHurricanePercent = *fee.AppliedPercent
		}
		return nil
	})
}

var setFeeBasis = op.Spec{
	Name: "set_fee_basis", Title: "Set what the fee is charged on",
	Description: "Records whether the contract's percent also covers money paid before it was signed. The legal caps still apply.",
	Kind:        op.Write, Areas: inSignoffs, Reads: inClaims, Overwrites: true,
}

type basisInput struct {
	ports.ClaimRef
	WholeClaim bool `json:"whole_claim" is:"required" doc:"True for the whole claim, false for new money only."`
	why
}

func (m *Module) setFeeBasis(ctx context.Context, in basisInput) (ports.Fee, error) {
	return m.decide(ctx, in.ClaimRef, "Fee basis changed", func(b *books) error {
		if b.account.WholeClaim != in.WholeClaim {
			b.account.WholeClaim, b.account.Basis = in.WholeClaim, in.act(ctx)
		}
		return nil
	})
}

var recordCapException = op.Spec{
	Name: "record_cap_exception", Title: "Record that a fee cap does not apply",
	Description: "Lifts a cap on one claim, on your judgement and under your name. It replaces any earlier exception.",
	Kind:        op.Write, Areas: inSignoffs, Reads: inClaims,
}

type exceptionInput struct {
	ports.ClaimRef
	Grounds ports.CapGrounds `json:"grounds" is:"required" doc:"commercial_policy lifts Florida's caps, after_emergency_year makes its 10% 20%, and outside_72_hour_rule restores Texas's 10%."`
	why
}

func (m *Module) recordCapException(ctx context.Context, in exceptionInput) (ports.Fee, error) {
	return m.decide(ctx, in.ClaimRef, "Cap exception recorded", func(b *books) error {
		if state := stateOfGrounds[in.Grounds]; state != b.terms.state {
			return core.Invalidf("grounds", "%s is an exception under the law of %s, but this claim's loss_state is %s",
				in.Grounds, stateWords(state), stateWords(b.terms.state))
		}
		b.account.Exception = &ports.CapException{Grounds: in.Grounds, Act: *in.act(ctx)}
		return nil
	})
}

var removeCapException = op.Spec{
	Name: "remove_cap_exception", Title: "Remove a fee cap exception",
	Description: "Puts a claim back under its state's caps.",
	Kind:        op.Write, Areas: inSignoffs, Reads: inClaims, Overwrites: true,
}

func (m *Module) removeCapException(ctx context.Context, in ports.ClaimRef) (ports.Fee, error) {
	return m.decide(ctx, in, "Cap exception removed", func(b *books) error {
		b.account.Exception = nil
		return nil
	})
}
