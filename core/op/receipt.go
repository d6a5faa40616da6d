package op

import (
	"context"
	"errors"
)

// A plugin's tool that fails halfway is charged, and its key stays free so that it can be
// finished. A receipt, kept among the replies, makes that retry free.

// receiptMark stands in for a fingerprint, so that no caller's own key can pass for a receipt.
const receiptMark = "receipt"

// receipt is for one input only: another under the same key is another call.
func (r *admitted) receipt() Reply {
	return Reply{Key: derivedKey(receiptMark, r.key, r.operation.fingerprint(r.input)), Fingerprint: receiptMark, Body: null}
}

// honourReceipt waives the price of a call that was charged when it failed.
func (r *admitted) honourReceipt(ctx context.Context) error {
	if !r.operation.composite || r.bill.byRow || r.bill.price == 0 {
		return nil
	}
	return r.dispatcher.Runner.read(ctx, r.call, false, func(ctx context.Context) error {
		stored, err := r.dispatcher.Replies.FindReply(ctx, r.receipt().Key)
		r.bill.waived = stored != nil && stored.Fingerprint == receiptMark
		return err
	})
}

// chargeFailure prices a failed call. It is free unless it left changes behind, which no limit would otherwise hold back.
func (r *admitted) chargeFailure(ctx context.Context) Usage {
	b, d := &r.bill, r.dispatcher
	if !b.owed.Load() || b.waived || b.price == 0 {
		return Usage{}
	}
	err := d.Runner.write(context.WithoutCancel(ctx), r.call, func(ctx context.Context) (err error) {
		if r.key != "" {
			_, err = d.Replies.KeepReply(ctx, r.receipt())
		}
		return errors.Join(err, r.charge(ctx))
	})
	if err != nil {
		d.Log.ErrorContext(ctx, "could not charge a failed call", "operation", r.operation.Name, "firm", r.call.Actor.Firm.ID, "error", err)
		return Usage{}
	}
	return Usage{PriceWeight: b.price, UnitsCharged: b.price}
}
