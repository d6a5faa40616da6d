package store

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/accounts"
)

// holderOf selects the active member who holds a token in a table, and then more of that table's columns.
func holderOf(table, more string) wideQuery {
	return selectWide(memberColumns+more, table+` t JOIN members a ON a.firm_id = t.firm_id AND a.id = t.member_id
		JOIN firms f ON f.id = a.firm_id WHERE NOT a.disabled AND t.token_hash = $1`)
}

var (
	selectBySession = holderOf(sessionTable.name, ", t.created_at, t.seen_at, t.expires_at")
	selectByTicket  = holderOf(ticketTable.name, ", t.id")
	selectByFeed    = holderOf(feedTable.name, "")
)

// MemberByTicket implements accounts.Directory.
func (s *System) MemberByTicket(ctx context.Context, hash string) (member *core.Actor, ticketID string, err error) {
	member, err = s.actor(ctx, core.Member, selectByTicket, hash, &ticketID)
	return member, ticketID, err
}

// MemberByFeed implements accounts.Directory.
func (s *System) MemberByFeed(ctx context.Context, hash string) (*core.Actor, error) {
	return s.actor(ctx, core.Member, selectByFeed, hash)
}

// MemberBySession implements accounts.Directory.
func (s *System) MemberBySession(ctx context.Context, hash string) (member *core.Actor, session accounts.Session, err error) {
	member, err = s.actor(ctx, core.Member, selectBySession, hash, &session.CreatedAt, &session.SeenAt, &session.ExpiresAt)
	return member, session, err
}

// TouchSession implements accounts.Directory.
func (s *System) TouchSession(ctx context.Context, hash string, seenAt, expiresAt time.Time) error {
	return s.write(ctx, func(orm *gorm.DB) error {
		return orm.Exec("UPDATE sessions SET seen_at = ?, expires_at = ? WHERE token_hash = ?", seenAt, expiresAt, hash).Error
	})
}

// Spend implements accounts.Directory.
func (s *System) Spend(ctx context.Context, now time.Time, allowances []accounts.Allowance) error {
	return s.write(ctx, func(orm *gorm.DB) error {
		if err := orm.Exec("DELETE FROM throttles WHERE resets_at <= ?", now).Error; err != nil {
			return err
		}
		for _, allowance := range allowances {
			spent := orm.Exec(`INSERT INTO throttles (subject, attempts, resets_at) VALUES (?, 1, ?)
				ON CONFLICT (subject) DO UPDATE SET attempts = throttles.attempts + 1 WHERE throttles.attempts < ?`,
				allowance.Subject, now.Add(allowance.Period), allowance.Attempts)
			if spent.Error != nil {
				return spent.Error
			}
			if spent.RowsAffected == 0 {
				var resetsAt time.Time
				if err := orm.Raw("SELECT resets_at FROM throttles WHERE subject = ?", allowance.Subject).Row().Scan(&resetsAt); err != nil {
					return err
				}
				return accounts.TooMany(resetsAt.Sub(now))
			}
		}
		return nil
	})
}

// Refund implements accounts.Directory.
func (s *System) Refund(ctx context.Context, allowances []accounts.Allowance) error {
	return s.write(ctx, func(orm *gorm.DB) error {
		for _, allowance := range allowances {
			if err := orm.Exec("UPDATE throttles SET attempts = attempts - 1 WHERE subject = ?", allowance.Subject).Error; err != nil {
				return err
			}
			if err := orm.Exec("DELETE FROM throttles WHERE subject = ? AND attempts <= 0", allowance.Subject).Error; err != nil {
				return err
			}
		}
		return nil
	})
}

// write runs bookkeeping that is no firm's act in one transaction.
func (s *System) write(ctx context.Context, work func(*gorm.DB) error) error {
	return s.db.Write(ctx, func(ctx context.Context) error {
		return work(ctx.Value(handleKey{}).(*handle).orm) //nolint:forcetypeassert // Write has just put it there
	})
}
