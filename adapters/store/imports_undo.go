package store

import (
	"context"
	"errors"

	"gorm.io/gorm"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/imports"
	"github.com/claimdesk/claimdesk/ports"
)

var errTouched = errors.New("the record has been changed or added to")

func (Imports) Withdraw(ctx context.Context, kind imports.Kind, receipt imports.Receipt) (bool, error) {
	h, err := writeHandle(ctx)
	if err != nil {
		return false, err
	}
	withdraw := map[imports.Kind]func(context.Context, string) error{
		imports.Claims: withdrawClaim, imports.Contacts: withdrawContact, imports.Leads: withdrawLead,
	}[kind]
	err = h.savepoint(func() error { return withdraw(ctx, receipt.RecordID) })
	// The foreign keys have the last word: whatever else hangs on the record keeps it.
	if errors.Is(err, errTouched) || errors.Is(err, gorm.ErrForeignKeyViolated) || core.Is(err, core.NotFound) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	return true, h.scoped(receiptTable, wholeFirm, where("row_key = ?", receipt.RowKey)).Delete(nil).Error
}

// What an import puts on a claim. The rules' own rows go whenever they were made, the rest only if made with the claim.
var (
	figuredForClaim = []string{deadlineTable.name, "figured_claims"}
	madeWithClaim   = []string{partyTable.name, noteTable.name, "tasks", "checks", "fee_entries", "fee_accounts"}
)

func withdrawClaim(ctx context.Context, id string) error {
	h, err := writeHandle(ctx)
	if err != nil {
		return err
	}
	claim, err := claimTable.get(ctx, id)
	if err != nil {
		return err
	}
	var acts int64
	if err := h.scoped(auditTable, wholeFirm, where("claim_id = ? AND created_at <> ? AND actor_kind <> ?", id, claim.CreatedAt, core.System)).
		Count(&acts).Error; err != nil {
		return err
	}
	people, err := Contacts{}.ContactsOfClaim(ctx, id)
	if err != nil {
		return err
	}
	if acts > 0 || claim.Version > 1 {
		return errTouched
	}
	var notes []string
	if err := h.scoped(noteTable.name, wholeFirm, where("claim_id = ?", id)).Pluck("id", &notes).Error; err != nil {
		return err
	}
	if err := errors.Join(dropPassages(h, ports.ClaimRecord, id), dropPassages(h, ports.NoteRecord, notes...)); err != nil {
		return err
	}
	for _, name := range figuredForClaim {
		if err := h.scoped(name, wholeFirm, where("claim_id = ?", id)).Delete(nil).Error; err != nil {
			return err
		}
	}
	for _, name := range madeWithClaim {
		if err := h.scoped(name, wholeFirm, where("claim_id = ? AND created_at = ?", id, claim.CreatedAt)).Delete(nil).Error; err != nil {
			return err
		}
	}
	if err := claimTable.remove(ctx, &claim); err != nil {
		return err
	}
	for _, contact := range people {
		if !contact.CreatedAt.Equal(claim.CreatedAt) {
			continue
		}
		if err := removeUnused(ctx, h, contact); err != nil && !errors.Is(err, errTouched) {
			return err
		}
	}
	return nil
}

func withdrawContact(ctx context.Context, id string) error {
	h, err := writeHandle(ctx)
	if err != nil {
		return err
	}
	contact, err := contactTable.get(ctx, id)
	if err != nil {
		return err
	}
	return removeUnused(ctx, h, contact)
}

// removeUnused removes a contact that has never been edited and is on no claim.
func removeUnused(ctx context.Context, h *handle, contact ports.Contact) error {
	var roles int64
	if err := h.scoped(partyTable.name, wholeFirm, where("contact_id = ?", contact.ID)).Count(&roles).Error; err != nil {
		return err
	}
	if roles > 0 || contact.Version > 1 {
		return errTouched
	}
	return contactTable.remove(ctx, &contact)
}

func withdrawLead(ctx context.Context, id string) error {
	h, err := writeHandle(ctx)
	if err != nil {
		return err
	}
	lead, err := Leads{}.Get(ctx, id)
	if err != nil {
		return err
	}
	if lead.Version > 1 {
		return errTouched
	}
	return errors.Join(dropPassages(h, ports.LeadRecord, id), leadTable.remove(ctx, &lead))
}

// dropPassages removes the copies of records' text that search by meaning keeps.
func dropPassages(h *handle, kind ports.RecordType, ids ...string) (err error) {
	for _, name := range []string{"passages", "embedded_records"} {
		if err == nil && len(ids) > 0 {
			err = h.scoped(name, wholeFirm, where("kind = ? AND record_id IN ?", kind, ids)).Delete(nil).Error
		}
	}
	return err
}
