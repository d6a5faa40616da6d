package oauth

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/gin-gonic/gin"

	"github.com/claimdesk/claimdesk/adapters/internal/httpapi"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/connections"
)

const maxNameLength = 100

// description is what an app says of itself, in a registration or a document. The rest
// of what it may say (its type, scopes and grants) would only be grounds to refuse real clients.
type description struct {
	ID           string   `json:"client_id"`
	Name         string   `json:"client_name"`
	RedirectURIs []string `json:"redirect_uris"`
	AuthMethod   string   `json:"token_endpoint_auth_method"`
	AuthMethods  []string `json:"token_endpoint_auth_methods_supported,omitempty"`
}

func readDescription(body io.Reader) (d description, err error) {
	data, err := io.ReadAll(io.LimitReader(body, maxBodyBytes+1))
	if err != nil || len(data) > maxBodyBytes {
		return d, refusal("invalid_client_metadata", fmt.Sprintf("The app's description must arrive whole, and be at most %d KiB.", maxBodyBytes>>10))
	}
	if err := json.Unmarshal(data, &d); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
			return d, refusal("invalid_client_metadata", wrong.Field+" has the wrong type.")
		}
		return d, refusal("invalid_client_metadata", "The app's description must be a JSON object.")
	}
	if len(d.RedirectURIs) == 0 || len(d.RedirectURIs) > maxRedirects {
		return d, refusal("invalid_redirect_uri", fmt.Sprintf("redirect_uris must list from 1 to %d addresses.", maxRedirects))
	}
	for i, address := range d.RedirectURIs {
		if _, err := parseRedirect(address); err != nil {
			return d, refusal("invalid_redirect_uri", fmt.Sprintf("redirect_uris[%d] %s.", i, err))
		}
	}
	d.Name = cmp.Or(visible(d.Name), "An unnamed app")
	return d, nil
}

// visible keeps a name to one short line, with nothing in it that hides or reorders text.
func visible(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) || unicode.IsSpace(r) {
			return r
		}
		return -1
	}, name)
	letters := []rune(strings.Join(strings.Fields(name), " "))
	return strings.TrimSpace(string(letters[:min(len(letters), maxNameLength)]))
}

// registration is RFC 7591's reply: what the server settled on, whatever was asked for.
type registration struct {
	description
	IssuedAt      int64    `json:"client_id_issued_at"`
	Secret        string   `json:"client_secret,omitempty"`
	SecretExpiry  *int64   `json:"client_secret_expires_at,omitempty"`
	GrantTypes    []string `json:"grant_types"`
	ResponseTypes []string `json:"response_types"`
	Scope         string   `json:"scope"`
}

func (s *Server) register(c *gin.Context) error {
	ctx := c.Request.Context()
	d, err := readDescription(c.Request.Body)
	if err != nil {
		return err
	}
	if err := s.Throttle.AdmitRegistration(ctx, c.RemoteIP()); err != nil {
		return err
	}
	d.ID, d.AuthMethods = core.NewID(), nil
	if !slices.Contains(authMethods, d.AuthMethod) {
		d.AuthMethod = public
	}
	reply := registration{description: d, GrantTypes: grantTypes, ResponseTypes: []string{"code"}, Scope: httpapi.Scope}
	client := connections.Client{ID: d.ID, Name: d.Name, RedirectURIs: d.RedirectURIs}
	if d.AuthMethod != public {
		reply.Secret, reply.SecretExpiry = rand.Text()+rand.Text(), new(int64) // zero is never
		client.SecretHash = connections.Hash(reply.Secret)
	}
	if err := s.Connections.Learn(ctx, &client); err != nil {
		return err
	}
	reply.IssuedAt = client.LearnedAt.Unix()
	return writeJSON(c, http.StatusCreated, reply)
}
