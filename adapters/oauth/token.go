package oauth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/gin-gonic/gin"
	"github.com/ory/fosite"

	"github.com/claimdesk/claimdesk/modules/connections"
)

// limited counts a request against its address only if it holds no code or token of ours. Anyone can share a
// hosted app's address and client id, so counting all by either would let strangers stop its refreshes.
func (s *Server) limited(c *gin.Context, ending string, handle func(context.Context) error) error {
	e := &exchange{ending: ending}
	ctx := withExchange(c.Request.Context(), e)
	err := readForm(c.Request)
	if err == nil {
		err = handle(ctx)
	}
	if e.token.ConnectionID == "" && !errors.Is(err, errStorage) {
		return cmp.Or(s.Throttle.AdmitUnknownToken(ctx, c.RemoteIP()), err)
	}
	return err
}

// readForm parses a post, and drops what would only have Fosite refuse a sound one.
func readForm(r *http.Request) error {
	if err := r.ParseForm(); err != nil || len(r.PostForm) == 0 {
		return refusal("invalid_request", fmt.Sprintf("Send a form (application/x-www-form-urlencoded) of at most %d KiB.", maxBodyBytes>>10))
	}
	// A public client may add a signed assertion unasked. It proves nothing here, and nothing rests on it.
	r.PostForm.Del("client_assertion_type")
	r.PostForm.Del("client_assertion")
	return checkOnce(r.PostForm)
}

func (s *Server) token(c *gin.Context) error {
	return s.limited(c, connections.Replayed, func(ctx context.Context) error { return s.issue(ctx, c) })
}

func (s *Server) issue(ctx context.Context, c *gin.Context) error {
	if grant := c.Request.PostForm.Get("grant_type"); grant != "" && !slices.Contains(grantTypes, grant) {
		return fosite.ErrUnsupportedGrantType.WithHint("Use authorization_code or refresh_token.")
	}
	if err := s.checkResource(c.Request.PostForm); err != nil {
		return err
	}
	request, err := s.provider.NewAccessRequest(ctx, c.Request, new(fosite.DefaultSession))
	if err != nil {
		return err
	}
	if err := s.Throttle.AdmitTokenRequest(ctx, exchangeOf(ctx).token.ConnectionID); err != nil {
		return err
	}
	response, err := s.provider.NewAccessResponse(ctx, request)
	if err != nil {
		return err
	}
	response.SetTokenType("Bearer")
	response.SetExpiresIn(connections.Access.Lifetime())
	s.provider.WriteAccessResponse(ctx, c.Writer, request, response)
	return nil
}

// revoke ends the whole connection, whichever of its tokens is sent. It writes its
// own answer: Fosite's is 200 even when the store has failed and the token lives on.
func (s *Server) revoke(c *gin.Context) error {
	err := s.limited(c, connections.Revoked, func(ctx context.Context) error {
		if c.Request.PostForm.Get("token") == "" {
			return refusal("invalid_request", "Send the token to revoke.")
		}
		return s.provider.NewRevocationRequest(ctx, c.Request)
	})
	if err != nil {
		return err
	}
	return writeJSON(c, http.StatusOK, struct{}{})
}
