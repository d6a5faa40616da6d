package oauth

import (
	"context"
	"errors"
	"log/slog"
	"net/url"
	"time"

	"github.com/ory/fosite"
	fositestorage "github.com/ory/fosite/storage"

	"github.com/claimdesk/claimdesk/adapters/internal/httpapi"
	"github.com/claimdesk/claimdesk/modules/connections"
)

// storage is Fosite's view of the connections. A Fosite request id is a connection's id.
type storage struct {
	connections *connections.Module
	log         *slog.Logger
}

var _ fositestorage.Transactional = storage{}

// exchange is what one request has told the storage so far.
type exchange struct {
	// client stands in for the stored one.
	client *connections.Client
	// token is the one that was presented, or for a new code just its connection.
	token connections.Token
	// successors wait for Commit, so that no transaction is open while Fosite works.
	successors []connections.Token
	// ending is why the connection ends, if this request ends it.
	ending string
}

type exchangeKey struct{}

func withExchange(ctx context.Context, e *exchange) context.Context {
	return context.WithValue(ctx, exchangeKey{}, e)
}

func exchangeOf(ctx context.Context) *exchange {
	return ctx.Value(exchangeKey{}).(*exchange) //nolint:forcetypeassert // every call of Fosite has one
}

var errStorage = errors.New("the OAuth store failed")

// checked logs a failure of the database, whose cause Fosite may drop.
func (s storage) checked(ctx context.Context, err error) error {
	if err == nil || errors.Is(err, connections.ErrEnded) {
		return err
	}
	if ctx.Err() == nil {
		s.log.ErrorContext(ctx, errStorage.Error(), "error", err)
	}
	return errStorage
}

const maxClientIDBytes = 500

func validID(id string) bool { return len(id) <= maxClientIDBytes && plain.MatchString(id) }

func findClient(ctx context.Context, module *connections.Module, id string) (client *connections.Client, err error) {
	if validID(id) {
		client, err = module.Directory.Client(ctx, id)
	}
	return client, err
}

func (s storage) GetClient(ctx context.Context, id string) (_ fosite.Client, err error) {
	client := exchangeOf(ctx).client
	if client == nil {
		if client, err = findClient(ctx, s.connections, id); err != nil {
			return nil, s.checked(ctx, err)
		}
	}
	if client == nil {
		return nil, fosite.ErrNotFound
	}
	return &fosite.DefaultResponseModeClient{
		ResponseModes: []fosite.ResponseModeType{fosite.ResponseModeQuery},
		DefaultClient: &fosite.DefaultClient{
			ID: client.ID, Secret: []byte(client.SecretHash), Public: client.SecretHash == "", RedirectURIs: client.RedirectURIs,
			GrantTypes: grantTypes, ResponseTypes: []string{"code"}, Scopes: []string{httpapi.Scope},
		},
	}, nil
}

// find returns the request that a token stems from, with the error spent if this is a replay.
func (s storage) find(ctx context.Context, kind connections.Kind, hash string, spent error) (fosite.Requester, error) {
	held, err := s.connections.Find(ctx, kind, hash)
	if err != nil {
		return nil, s.checked(ctx, err)
	}
	if held == nil {
		return nil, fosite.ErrNotFound
	}
	exchangeOf(ctx).token = held.Token
	request := &fosite.Request{
		ID: held.ConnectionID, Client: &fosite.DefaultClient{ID: held.ClientID, GrantTypes: grantTypes}, Session: new(fosite.DefaultSession),
		RequestedScope: []string{httpapi.Scope}, GrantedScope: []string{httpapi.Scope},
		Form: url.Values{"redirect_uri": {held.RedirectURI}, "code_challenge": {held.Challenge}, "code_challenge_method": {"S256"}},
	}
	if held.Spent(s.connections.Runner.Now()) {
		return request, spent
	}
	return request, nil
}

func (s storage) CreateAuthorizeCodeSession(ctx context.Context, hash string, request fosite.Requester) error {
	code, form := exchangeOf(ctx).token, request.GetRequestForm()
	code.Kind, code.Hash, code.RedirectURI, code.Challenge = connections.Code, hash, form.Get("redirect_uri"), form.Get("code_challenge")
	return s.checked(ctx, s.connections.Start(ctx, code))
}

func (s storage) GetAuthorizeCodeSession(ctx context.Context, hash string, _ fosite.Session) (fosite.Requester, error) {
	return s.find(ctx, connections.Code, hash, fosite.ErrInvalidatedAuthorizeCode)
}

func (s storage) GetPKCERequestSession(ctx context.Context, hash string, _ fosite.Session) (fosite.Requester, error) {
	return s.find(ctx, connections.Code, hash, nil)
}

func (s storage) GetAccessTokenSession(ctx context.Context, hash string, _ fosite.Session) (fosite.Requester, error) {
	return s.find(ctx, connections.Access, hash, nil)
}

func (s storage) GetRefreshTokenSession(ctx context.Context, hash string, _ fosite.Session) (fosite.Requester, error) {
	if exchangeOf(ctx).ending == connections.Revoked { // an app may sign out with a token that it has used
		return s.find(ctx, connections.Refresh, hash, nil)
	}
	return s.find(ctx, connections.Refresh, hash, fosite.ErrInactiveToken)
}

func succeed(ctx context.Context, kind connections.Kind, hash string) error {
	e := exchangeOf(ctx)
	e.successors = append(e.successors, connections.Token{Kind: kind, Hash: hash})
	return nil
}

func (storage) CreateAccessTokenSession(ctx context.Context, hash string, _ fosite.Requester) error {
	return succeed(ctx, connections.Access, hash)
}

func (storage) CreateRefreshTokenSession(ctx context.Context, hash, _ string, _ fosite.Requester) error {
	return succeed(ctx, connections.Refresh, hash)
}

func (storage) BeginTX(ctx context.Context) (context.Context, error) { return ctx, nil }
func (storage) Rollback(context.Context) error                       { return nil }

func (s storage) Commit(ctx context.Context) error {
	if e := exchangeOf(ctx); len(e.successors) > 0 {
		return s.checked(ctx, s.connections.Exchange(ctx, e.token, e.successors))
	}
	return nil
}

// RevokeRefreshToken ends the connection of the token that was presented, and so its access tokens too.
func (s storage) RevokeRefreshToken(ctx context.Context, _ string) error {
	e := exchangeOf(ctx)
	return s.checked(ctx, s.connections.End(ctx, e.token, e.ending))
}

// Commit marks a code or token as used, and tokens go when their connection does, so these have nothing to do.
func (storage) InvalidateAuthorizeCodeSession(context.Context, string) error { return nil }
func (storage) RotateRefreshToken(context.Context, string, string) error     { return nil }
func (storage) RevokeAccessToken(context.Context, string) error              { return nil }
func (storage) DeleteAccessTokenSession(context.Context, string) error       { return nil }
func (storage) DeleteRefreshTokenSession(context.Context, string) error      { return nil }

// The challenge is part of the code, so a wrong verifier cannot get it out of the way.
func (storage) CreatePKCERequestSession(context.Context, string, fosite.Requester) error { return nil }
func (storage) DeletePKCERequestSession(context.Context, string) error                   { return nil }

// No client authenticates with a JWT.
func (storage) ClientAssertionJWTValid(context.Context, string) error { return errors.ErrUnsupported }
func (storage) SetClientAssertionJWT(context.Context, string, time.Time) error {
	return errors.ErrUnsupported
}
