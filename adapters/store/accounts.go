package store

import (
	"context"

	"github.com/claimdesk/claimdesk/modules/accounts"
)

var sessionTable = table[accounts.Session]{name: "sessions", noun: "session", reach: wholeFirm}

// Accounts implements accounts.Store.
type Accounts struct{}

func (Accounts) InsertSession(ctx context.Context, session *accounts.Session) error {
	return sessionTable.insert(ctx, session)
}
