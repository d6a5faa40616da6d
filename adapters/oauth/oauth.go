// Package oauth is the OAuth 2.1 server that MCP clients sign in through. Fosite
// does the protocol; this package adds discovery, registration and the leeway
// that real clients need. It keeps nothing in memory, so any replica can serve any step.
package oauth

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"strconv"

	"github.com/gin-gonic/gin"
	"github.com/ory/fosite"
	"github.com/ory/fosite/handler/oauth2"
	"github.com/ory/fosite/handler/pkce"

	"github.com/claimdesk/claimdesk/adapters/internal/httpapi"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/modules/connections"
)

const (
	registerPath = "/oauth/register"
	tokenPath    = "/oauth/token" //nolint:gosec // an address
	revokePath   = "/oauth/revoke"

	// maxBodyBytes bounds a registration, a metadata document and a form.
	maxBodyBytes = 16 << 10
)

// Throttle counts what has no credential against the address that it came from, and the rest against its connection.
type Throttle interface {
	AdmitRegistration(ctx context.Context, address string) error
	AdmitUnknownToken(ctx context.Context, address string) error
	AdmitTokenRequest(ctx context.Context, connectionID string) error
}

// Server implements ports.Consent and serves the other endpoints.
type Server struct {
	Connections *connections.Module
	Dispatcher  *op.Dispatcher
	Throttle    Throttle
	// Documents fetches client ID metadata documents. Nil turns them off.
	Documents *Documents
	// OmitIssuer neither sends nor advertises iss, for clients that drop it and then miss it.
	OmitIssuer bool
	PublicURL  *url.URL
	Log        *slog.Logger

	provider fosite.OAuth2Provider
}

// Mount adds every route but the consent page.
func (s *Server) Mount(router gin.IRouter) {
	s.provider = newProvider(storage{s.Connections, s.Log})
	route := func(method, path string, handle func(*gin.Context) error) {
		router.Match([]string{method, http.MethodOptions}, path, func(c *gin.Context) {
			if httpapi.AllowOrigin(c.Writer, c.Request, "*") { // no endpoint here reads a cookie
				return
			}
			c.Request.Body = http.MaxBytesReader(c.Writer, c.Request.Body, maxBodyBytes)
			err := httpapi.CheckHost(c.Request, s.PublicURL)
			if err == nil {
				err = handle(c)
			}
			if err != nil {
				s.writeError(c, err)
			}
		})
	}
	for path, document := range s.discovery() {
		route(http.MethodGet, path, func(c *gin.Context) error { return writeJSON(c, http.StatusOK, document) })
	}
	route(http.MethodPost, registerPath, s.register)
	route(http.MethodPost, tokenPath, s.token)
	route(http.MethodPost, revokePath, s.revoke)
}

// newProvider joins only the handlers that OAuth 2.1 keeps. There is no introspection:
// Fosite's takes a refresh token for an access token, and costs a second query.
func newProvider(store storage) fosite.OAuth2Provider {
	config := &fosite.Config{
		EnforcePKCE:         true,
		MinParameterEntropy: 1,
		RefreshTokenScopes:  []string{}, // nil would wait for offline_access, which some clients never ask for
		SanitationWhiteList: []string{"redirect_uri", "code_challenge"},
		// Fosite fills these in at first use, which is a data race.
		ScopeStrategy: fosite.ExactScopeStrategy, AudienceMatchingStrategy: fosite.ExactAudienceMatchingStrategy, ClientSecretsHasher: hasher{},
	}
	code := &oauth2.AuthorizeExplicitGrantHandler{
		AccessTokenStrategy: opaque{}, RefreshTokenStrategy: opaque{}, AuthorizeCodeStrategy: opaque{},
		CoreStorage: store, TokenRevocationStorage: store, Config: config,
	}
	proof := &pkce.Handler{AuthorizeCodeStrategy: opaque{}, Storage: store, Config: config}
	refresh := &oauth2.RefreshTokenGrantHandler{AccessTokenStrategy: opaque{}, RefreshTokenStrategy: opaque{}, TokenRevocationStorage: store, Config: config}
	config.AuthorizeEndpointHandlers = fosite.AuthorizeEndpointHandlers{code, proof}
	config.TokenEndpointHandlers = fosite.TokenEndpointHandlers{code, proof, refresh}
	config.RevocationHandlers = fosite.RevocationHandlers{
		&oauth2.TokenRevocationHandler{AccessTokenStrategy: opaque{}, RefreshTokenStrategy: opaque{}, TokenRevocationStorage: store},
	}
	return fosite.NewOAuth2Provider(store, config)
}

func writeJSON[Body any](c *gin.Context, status int, body Body) error {
	data, err := json.Marshal(body)
	if err == nil {
		httpapi.WriteJSON(c.Writer, status, data)
	}
	return err
}

// refusal is an error of the protocol that Fosite has no name for.
func refusal(name, description string) *fosite.RFC6749Error {
	return &fosite.RFC6749Error{ErrorField: name, DescriptionField: description, CodeField: http.StatusBadRequest}
}

// writeError answers in OAuth's form, which is not the API's.
func (s *Server) writeError(c *gin.Context, err error) {
	ours := core.AsError(err)
	answer, known := errors.AsType[*fosite.RFC6749Error](err)
	switch {
	case errors.Is(err, errStorage):
		// Fosite would call some of these invalid_client, at which an app throws its credentials away.
		answer = fosite.ErrTemporarilyUnavailable
	case errors.Is(err, connections.ErrEnded), errors.Is(err, fosite.ErrInvalidatedAuthorizeCode):
		answer = fosite.ErrInvalidGrant.WithHint("The app has been disconnected. Connect it again.")
	case errors.Is(err, fosite.ErrNotFound) && known && answer.CodeField == http.StatusInternalServerError: // it went between two reads
		answer = fosite.ErrInvalidGrant
	case known:
	case ours.Code == core.Internal:
		s.Log.ErrorContext(c.Request.Context(), "OAuth request failed", "path", c.FullPath(), "error", err)
		answer = fosite.ErrServerError
	default:
		answer = refusal("invalid_request", ours.Message)
		if answer.CodeField = ours.Code.Status(); ours.RetryAfter > 0 {
			answer.ErrorField = fosite.ErrTemporarilyUnavailable.ErrorField
			c.Header("Retry-After", strconv.Itoa(ours.RetryAfter))
		}
	}
	if _, _, basic := c.Request.BasicAuth(); basic && answer.CodeField == http.StatusUnauthorized {
		c.Header("WWW-Authenticate", `Basic realm="claimdesk"`)
	}
	s.provider.WriteAccessError(c.Request.Context(), c.Writer, nil, answer)
}
