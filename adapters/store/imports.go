package store

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/documents"
	"github.com/claimdesk/claimdesk/modules/imports"
	"github.com/claimdesk/claimdesk/ports"
)

var importTable = table[imports.Import]{name: "imports", noun: "import", reach: wholeFirm}

const (
	receiptTable = "import_receipts"
	badRowTable  = "import_bad_rows"
)

// Imports implements imports.Store.
type Imports struct{}

// importsInReach keeps a caller who is limited to some teams from others' files, whose rows belong to no team yet.
func importsInReach(ctx context.Context) []filter {
	if call := core.CallOf(ctx); call != nil && !call.Scope.Unlimited() {
		return []filter{where("author_id = ?", call.Actor.ID)}
	}
	return nil
}

func (Imports) Get(ctx context.Context, id string) (imports.Import, error) {
	return importTable.get(ctx, id, importsInReach(ctx)...)
}

func (Imports) Started(ctx context.Context, page core.PageQuery) (core.Page[imports.Import], error) {
	return importTable.page(ctx, listing{page: page, order: newestFirst}, append(importsInReach(ctx), where("status <> ?", imports.Draft))...)
}

func (Imports) Insert(ctx context.Context, imp *imports.Import) error {
	return importTable.insert(ctx, imp)
}

func (Imports) Update(ctx context.Context, imp *imports.Import) error {
	return importTable.update(ctx, imp)
}

// TakeTurn counts only for the lock on the counter's row.
func (Imports) TakeTurn(ctx context.Context) error {
	_, err := nextNumber(ctx, "import_batches")
	return err
}

func (Imports) Awaited(ctx context.Context) (func() bool, error) {
	h, err := writeHandle(ctx)
	if err != nil {
		return nil, err
	}
	p := h.conn.pool
	waits := p.Stats().WaitCount // the job queue takes the connection directly
	// On PostgreSQL, those who wait for our locks may be on any replica.
	return func() bool { return !p.embedded || p.transactions.Load() > 1 || p.Stats().WaitCount > waits }, nil
}

func (Imports) SweepLater(ctx context.Context, blobKey string) error {
	return pendingBlobTable.insert(ctx, &documents.PendingBlob{BlobKey: blobKey})
}

func (Imports) AddBadRows(ctx context.Context, importID string, rows []imports.BadRow) error {
	type stored struct {
		ImportID string
		imports.BadRow
	}
	all := make([]stored, len(rows))
	for i, row := range rows {
		all[i] = stored{importID, row}
	}
	return insertOwned(ctx, badRowTable, all, "")
}

func (Imports) BadRows(ctx context.Context, importID string, afterRow, most int) (rows []imports.BadRow, err error) {
	h, err := readHandle(ctx)
	if err == nil {
		err = h.scoped(badRowTable, wholeFirm, where("import_id = ? AND line > ?", importID, afterRow)).Order("line").Limit(most).Find(&rows).Error
	}
	return rows, err
}

func (Imports) Receipts(ctx context.Context, keys []string) (receipts []imports.Receipt, err error) {
	h, err := readHandle(ctx)
	if err == nil {
		_, err = h.selectInto(&receipts, "row_key, digest, import_id, line, record_id", receiptTable, wholeFirm, []filter{where("row_key IN ?", keys)}, "")
	}
	return receipts, err
}

func (Imports) AddReceipts(ctx context.Context, receipts []imports.Receipt) error {
	return insertOwned(ctx, receiptTable, receipts, "")
}

func (Imports) LastReceipts(ctx context.Context, importID string, skip, most int) (receipts []imports.Receipt, err error) {
	h, err := readHandle(ctx)
	if err == nil {
		err = h.scoped(receiptTable, wholeFirm, where("import_id = ?", importID)).Order("line DESC").Offset(skip).Limit(most).Find(&receipts).Error
	}
	return receipts, err
}

func (Imports) Exists(ctx context.Context, kind imports.Kind, id string) (bool, error) {
	count := map[imports.Kind]func(context.Context, ...filter) (int, error){
		imports.Claims: heldClaims.count, imports.Contacts: table[ports.Contact]{name: contactTable.name, reach: wholeFirm}.count, imports.Leads: leadTable.count,
	}[kind]
	n, err := count(ctx, where("id = ?", id))
	return n > 0, err
}

func (Imports) Namesakes(ctx context.Context, keys ports.PersonKeys) ([]ports.Contact, error) {
	// The name is compared as an expression, so that the planner takes the narrower index.
	same := where("email_key = ? AND name_key || '' = ?", keys.EmailKey, keys.NameKey)
	if keys.EmailKey == "" {
		same = where("phone_key = ? AND name_key || '' = ?", keys.PhoneKey, keys.NameKey)
	}
	return contactTable.list(ctx, same, limit(maxSharing))
}
