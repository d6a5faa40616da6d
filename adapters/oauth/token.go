package oauth

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/gin-gonic/gin"
	"github.com/ory/fosite"

	"github.com/claimdesk/claimdesk/modules/connections"
)

// admit counts and parses a post, and drops what would only have Fosite refuse a sound one.
func (s *Server) admit(c *gin.Context) error {
	r := c.Request
	if err := s.Throttle.AdmitTokenRequest(r.Context(), c.RemoteIP()); err != nil {
		return err
	}
	if err := r.ParseForm(); err != nil || len(r.PostForm) == 0 {
		return refusal("invalid_request", fmt.Sprintf("Send a form (application/x-www-form-urlencoded) of at most %d KiB.", maxBodyBytes>>10))
	}
	// A public client may add a signed assertion unasked. It proves nothing here, and nothing rests on it.
	r.PostForm.Del("client_assertion_type")
	r.PostForm.Del("client_assertion")
	return checkOnce(r.PostForm)
}

func (s *Server) token(c *gin.Context) error {
	if err := s.admit(c); err != nil {
		return err
	}
	if grant := c.Request.PostForm.Get("grant_type"); grant != "" && !slices.Contains(grantTypes, grant) {
		return fosite.ErrUnsupportedGrantType.WithHint("Use authorization_code or refresh_token.")
	}
	if err := s.checkResource(c.Request.PostForm); err != nil {
		return err
	}
	ctx := withExchange(c.Request.Context(), &exchange{ending: connections.Replayed})
	request, err := s.provider.NewAccessRequest(ctx, c.Request, new(fosite.DefaultSession))
	if err != nil {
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
	if err := s.admit(c); err != nil {
		return err
	}
	if c.Request.PostForm.Get("token") == "" {
		return refusal("invalid_request", "Send the token to revoke.")
	}
	if err := s.provider.NewRevocationRequest(withExchange(c.Request.Context(), &exchange{ending: connections.Revoked}), c.Request); err != nil {
		return err
	}
	return writeJSON(c, http.StatusOK, struct{}{})
}
