package oauth

import (
	"context"
	"crypto/subtle"
	"errors"

	"github.com/ory/fosite"

	"github.com/claimdesk/claimdesk/modules/connections"
)

// opaque is Fosite's token strategy: random tokens, stored under their hashes as bots'
// keys are. Replicas so share no signing key, and a token that is found needs no further check.
type opaque struct{}

func generate(kind connections.Kind) (token, signature string, _ error) {
	token = kind.New()
	return token, connections.Hash(token), nil
}

func (opaque) GenerateAuthorizeCode(context.Context, fosite.Requester) (string, string, error) {
	return generate(connections.Code)
}

func (opaque) GenerateAccessToken(context.Context, fosite.Requester) (string, string, error) {
	return generate(connections.Access)
}

func (opaque) GenerateRefreshToken(context.Context, fosite.Requester) (string, string, error) {
	return generate(connections.Refresh)
}

func (opaque) AuthorizeCodeSignature(_ context.Context, t string) string { return connections.Hash(t) }
func (opaque) AccessTokenSignature(_ context.Context, t string) string   { return connections.Hash(t) }
func (opaque) RefreshTokenSignature(_ context.Context, t string) string  { return connections.Hash(t) }

func (opaque) ValidateAuthorizeCode(context.Context, fosite.Requester, string) error { return nil }
func (opaque) ValidateAccessToken(context.Context, fosite.Requester, string) error   { return nil }
func (opaque) ValidateRefreshToken(context.Context, fosite.Requester, string) error  { return nil }

// hasher stands in for Fosite's bcrypt, with which anyone who registers could keep a core busy.
type hasher struct{}

func (hasher) Hash(_ context.Context, secret []byte) ([]byte, error) {
	return []byte(connections.Hash(string(secret))), nil
}

func (hasher) Compare(_ context.Context, hash, secret []byte) error {
	if subtle.ConstantTimeCompare(hash, []byte(connections.Hash(string(secret)))) != 1 {
		return errors.New("the secret is wrong")
	}
	return nil
}
