package connections

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"strings"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// Kind is what a token is good for. One is never found as another.
type Kind string

// The kinds of token.
const (
	Code    Kind = "code"
	Access  Kind = "access"
	Refresh Kind = "refresh"
)

const (
	day = 24 * time.Hour
	// Grace is how long a refresh token still works after its first use: several
	// windows of one app share a token, and a reply can be lost.
	Grace = time.Minute
)

var kinds = map[Kind]struct {
	prefix   string
	lifetime time.Duration
}{Code: {"ccc_", 10 * time.Minute}, Access: {ports.AccessTokenPrefix, time.Hour}, Refresh: {"ccr_", 60 * day}}

// Lifetime is how long a token lasts from when it is issued.
func (k Kind) Lifetime() time.Duration { return kinds[k].lifetime }

// New returns a token with over 256 bits of chance in it.
func (k Kind) New() string { return kinds[k].prefix + rand.Text() + rand.Text() }

// Hash is what is stored of a token or a client's secret. Neither can be guessed at, so it needs no stretching.
func Hash(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// Token is what is kept of a code or a token.
type Token struct {
	Hash         string
	FirmID       string
	ConnectionID string
	Kind         Kind
	// RedirectURI and Challenge are what a code was asked for with.
	RedirectURI string `gorm:"column:redirect_uri"`
	Challenge   string
	UsedAt      *time.Time
	ExpiresAt   time.Time
}

// Spent reports whether presenting the token now is a replay.
func (t Token) Spent(now time.Time) bool {
	return t.UsedAt != nil && (t.Kind == Code || now.Sub(*t.UsedAt) > Grace)
}

// Held is a token with what its connection binds it to.
type Held struct {
	Token
	ClientID string
	Resource string
}

// ErrEnded means that a token's connection is gone, perhaps because the token was replayed.
var ErrEnded = errors.New("the connection has ended")

// Find returns an unexpired token of this server's, spent or not, or nil.
func (m *Module) Find(ctx context.Context, kind Kind, hash string) (*Held, error) {
	held, err := m.Directory.Token(ctx, kind, hash)
	if held != nil && !m.current(held.Resource, held.ExpiresAt) {
		held = nil
	}
	return held, err
}

func (m *Module) current(resource string, expires time.Time) bool {
	return resource == m.Resource && m.Runner.Now().Before(expires)
}

// Why a connection ended without a person, as the audit trail names it.
const (
	Replayed = "disconnect_app_that_reused_a_token"
	Revoked  = "disconnect_app_at_its_own_request"
)

// onConnection runs work with the connection locked, which puts its tokens' uses in one order on every replica.
func (m *Module) onConnection(ctx context.Context, name string, token Token, work func(context.Context, *Connection) error) error {
	err := m.Runner.Write(ctx, core.SystemActor(core.Firm{ID: token.FirmID}), &op.Spec{Name: name}, func(ctx context.Context) error {
		connection, err := m.Store.Connection(ctx, token.ConnectionID)
		if err != nil {
			return err
		}
		return work(ctx, &connection)
	})
	if core.Is(err, core.NotFound) {
		return ErrEnded
	}
	return err
}

// End removes a token's connection, if it is still there.
func (m *Module) End(ctx context.Context, token Token, why string) error {
	if err := m.onConnection(ctx, why, token, m.Store.Remove); !errors.Is(err, ErrEnded) {
		return err
	}
	return nil
}

// Start stores the code of a connection that has just been approved.
func (m *Module) Start(ctx context.Context, code Token) error {
	return m.onConnection(ctx, "issue_code", code, func(ctx context.Context, connection *Connection) error {
		return m.issue(ctx, connection, []Token{code})
	})
}

// Exchange uses a code or a refresh token and stores its successors, all or
// nothing. If it turns out to be spent, it ends the connection instead.
func (m *Module) Exchange(ctx context.Context, used Token, successors []Token) error {
	var replayed bool
	err := m.onConnection(ctx, Replayed, used, func(ctx context.Context, connection *Connection) error {
		before, err := m.Store.UseToken(ctx, used.Hash)
		if err != nil {
			return err
		}
		if replayed = before.Spent(core.Now(ctx)); replayed {
			return m.Store.Remove(ctx, connection)
		}
		if err := m.Store.Renew(ctx, connection.ID, core.Now(ctx).Add(Refresh.Lifetime())); err != nil {
			return err
		}
		return m.issue(ctx, connection, successors)
	})
	if err == nil && replayed {
		return ErrEnded
	}
	return err
}

func (m *Module) issue(ctx context.Context, connection *Connection, tokens []Token) error {
	now := core.Now(ctx)
	for i := range tokens {
		token := &tokens[i]
		token.FirmID, token.ConnectionID, token.ExpiresAt = connection.FirmID, connection.ID, now.Add(token.Kind.Lifetime())
	}
	if err := m.Store.InsertTokens(ctx, tokens); err != nil {
		return err
	}
	return m.Store.KeepClient(ctx, connection.ClientID, now.Add(approvedLifetime))
}

// WithTokens returns actors that also take an access token in place of a key.
// They are for the MCP endpoint alone, since that is what tokens are bound to.
func (m *Module) WithTokens(actors ports.Actors) ports.Actors { return bearers{actors, m} }

type bearers struct {
	ports.Actors
	module *Module
}

func (b bearers) ByKey(ctx context.Context, token string) (*core.Actor, error) {
	if !strings.HasPrefix(token, ports.AccessTokenPrefix) {
		return b.Actors.ByKey(ctx, token)
	}
	bot, resource, expires, err := b.module.Directory.BotByToken(ctx, Hash(token))
	if err == nil && (bot == nil || !b.module.current(resource, expires)) {
		return nil, core.Errorf(core.Unauthorized, "This access token has expired, or its app was disconnected. Refresh it, or connect again.")
	}
	return bot, err
}
