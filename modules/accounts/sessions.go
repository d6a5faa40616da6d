package accounts

import (
	"context"
	"strings"
	"time"

	"github.com/claimdesk/claimdesk/core"
)

const (
	// SessionLifetime ends a session however much it is used.
	SessionLifetime = 30 * 24 * time.Hour
	// idleLifetime ends one that is left alone. It outlasts a long weekend.
	idleLifetime = 5 * 24 * time.Hour
	// seenEvery is how stale a session's last use may get, so that most requests write nothing.
	seenEvery = 10 * time.Minute
)

// Client is where a request came from.
type Client struct {
	Address string `json:"address"`
	// Device is the browser in words, such as "Safari on iPhone".
	Device string `json:"device"`
}

// Session is one signed-in browser.
type Session struct {
	core.Record
	Held
	Client
	SeenAt time.Time `json:"seen_at" audit:"-"`
	// ExpiresAt moves on with use, up to the session's lifetime.
	ExpiresAt time.Time `json:"expires_at" audit:"-"`
}

// SessionID returns the id of the session that a token is for, so that a page can tell its own from the others.
func SessionID(token string) string {
	id, _, _ := strings.Cut(token, ".")
	return id
}

var errSignedOut = core.Errorf(core.Unauthorized, "You are signed out. Sign in to continue.")

// BySession implements ports.Sessions.
func (m *Module) BySession(ctx context.Context, token string) (*core.Actor, error) {
	hash, now := hashToken(token), m.Runner.Now()
	member, session, err := m.Directory.MemberBySession(ctx, hash)
	switch {
	case err != nil || member == nil:
	case !now.Before(session.ExpiresAt):
		member = nil
	case now.Sub(session.SeenAt) >= seenEvery:
		left := min(idleLifetime, session.CreatedAt.Add(SessionLifetime).Sub(now))
		err = m.Directory.TouchSession(ctx, hash, now, now.Add(left))
	}
	return onTheWeb(member, err, errSignedOut)
}

func (m *Module) startSession(ctx context.Context, client Client) (token string, err error) {
	id, now := core.NewID(), core.Now(ctx)
	token = id + "." + newToken()
	return token, m.Store.InsertSession(ctx, &Session{
		Record: core.Record{ID: id}, Held: hold(core.ActorOf(ctx).ID, token), Client: client, SeenAt: now, ExpiresAt: now.Add(idleLifetime),
	})
}
