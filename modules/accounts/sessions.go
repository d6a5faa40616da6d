package accounts

import (
	"context"
	"strings"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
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
		if err = m.Directory.TouchSession(ctx, hash, now, now.Add(left)); core.Is(err, core.StorageFull) {
			err = nil // members must still be able to read their deadlines
		}
	}
	return onTheWeb(member, err, errSignedOut)
}

func (m *Module) startSession(ctx context.Context, client Client) (token string, err error) {
	id, now := core.NewID(), core.Now(ctx)
	token = id + "." + newToken()
	return token, m.Store.InsertSession(ctx, &Session{
		ID: id, Held: hold(core.ActorOf(ctx).ID, token), Client: client, SeenAt: now, ExpiresAt: now.Add(idleLifetime),
	})
}

// StartSession signs a member in with no password, for whoever already holds the database.
func (m *Module) StartSession(ctx context.Context, member *core.Actor) (token string, err error) {
	err = m.write(ctx, member, "sign_in", func(ctx context.Context) (err error) {
		token, err = m.startSession(ctx, Client{})
		return err
	})
	return token, err
}

// SignOut ends the token's session, if it has not ended already.
func (m *Module) SignOut(ctx context.Context, token string) error {
	member, _, err := m.Directory.MemberBySession(ctx, hashToken(token))
	if err != nil || member == nil {
		return err
	}
	member.Firm.Subscription = core.Active // nobody is kept signed in by an unpaid bill
	return m.write(ctx, member, "sign_out", func(ctx context.Context) error {
		_, err := m.Store.EndSession(ctx, member.ID, SessionID(token))
		return err
	})
}

var listSessions = op.Spec{
	Name: "list_my_sessions", Title: "List your sessions",
	Description: "The browsers that you are signed in on, newest first.",
	Kind:        op.Read, Areas: ownAccount,
	Model: core.NewModel("sessions", "Your signed-in browsers.",
		core.TextField("address"), core.TextField("device"), core.TimeField("seen_at"), core.TimeField("expires_at")),
}

func (m *Module) listSessions(ctx context.Context, in core.PageQuery) (core.Page[Session], error) {
	return m.Store.Sessions(ctx, core.ActorOf(ctx).ID, in)
}

type ended struct {
	Ended int `json:"ended"`
}

var endSession = op.Spec{
	Name: "end_my_session", Title: "Sign out one browser",
	Description: "Ends one of your sessions from its next request on.",
	Kind:        op.Write, Areas: ownAccount,
}

type endSessionInput struct {
	SessionID string `json:"session_id" is:"required"`
}

func (m *Module) endSession(ctx context.Context, in endSessionInput) (ended, error) {
	n, err := m.Store.EndSession(ctx, core.ActorOf(ctx).ID, in.SessionID)
	if err == nil && n == 0 {
		err = core.NoSuch("session")
	}
	return ended{n}, err
}

var endSessions = op.Spec{
	Name: "end_my_other_sessions", Title: "Sign out everywhere else",
	Description: "Ends all your sessions but the one named.",
	Kind:        op.Write, Areas: ownAccount,
}

type endSessionsInput struct {
	KeepSessionID string `json:"keep_session_id" doc:"With none, every session ends."`
}

func (m *Module) endSessions(ctx context.Context, in endSessionsInput) (ended, error) {
	memberID := core.ActorOf(ctx).ID
	if in.KeepSessionID != "" {
		if _, err := m.Store.Session(ctx, memberID, in.KeepSessionID); err != nil {
			return ended{}, err
		}
	}
	n, err := m.Store.EndSessionsBut(ctx, memberID, in.KeepSessionID)
	return ended{n}, err
}
