package store

import (
	"context"
	"time"

	"gorm.io/gorm/clause"

	"github.com/claimdesk/claimdesk/core/op"
)

type spendingRow struct {
	Day     op.Tally `gorm:"embedded;embeddedPrefix:day_"`
	Session op.Tally `gorm:"embedded;embeddedPrefix:session_"`
}

// Spending implements op.Ledger.
func (Usage) Spending(ctx context.Context) (op.Spending, error) {
	h, err := readHandle(ctx)
	if err != nil {
		return op.Spending{}, err
	}
	q := h.scoped("spending", wholeFirm, where("spender_id = ?", h.call.Actor.SpenderID()))
	if h.journal != nil { // there must be a row to lock
		if err := h.orm.Exec("INSERT INTO spending VALUES (?, ?, 0, ?, 0, ?) ON CONFLICT DO NOTHING",
			h.firmID(), h.call.Actor.SpenderID(), time.Time{}, time.Time{}).Error; err != nil {
			return op.Spending{}, err
		}
		if strength := h.dialect.rowLock(); strength != "" {
			q = q.Clauses(clause.Locking{Strength: strength})
		}
	}
	var row spendingRow
	err = q.Find(&row).Error
	return op.Spending(row), err
}

// SaveSpending implements op.Ledger.
func (Usage) SaveSpending(ctx context.Context, spending op.Spending) error {
	h, err := writeHandle(ctx)
	if err != nil {
		return err
	}
	return h.scoped("spending", wholeFirm, where("spender_id = ?", h.call.Actor.SpenderID())).Select("*").Updates(spendingRow(spending)).Error
}
