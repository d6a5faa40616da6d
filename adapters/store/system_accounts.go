package store

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/accounts"
)

// holderOf selects the active member who holds a token in a table, and then more of that table's columns.
func holderOf(table, more string) string {
	return "SELECT " + memberColumns + more + " FROM " + table + ` t JOIN members a ON a.firm_id = t.firm_id AND a.id = t.member_id
		JOIN firms f ON f.id = a.firm_id WHERE NOT a.disabled AND t.token_hash = $1`
}

var selectBySession = holderOf(sessionTable.name, ", t.created_at, t.seen_at, t.expires_at")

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

// write runs bookkeeping that is no firm's act in one transaction.
func (s *System) write(ctx context.Context, work func(*gorm.DB) error) error {
	return s.db.Write(ctx, func(ctx context.Context) error {
		return work(ctx.Value(handleKey{}).(*handle).orm) //nolint:forcetypeassert // Write has just put it there
	})
}
