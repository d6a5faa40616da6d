package oauth

import (
	"net/url"
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/adapters/internal/httpapi"
	"github.com/claimdesk/claimdesk/ports"
)

const serverMetadataPath = "/.well-known/oauth-authorization-server"

// The ways in which a client can prove itself. Most have no secret.
const public = "none"

var (
	authMethods = []string{public, "client_secret_basic", "client_secret_post"}
	grantTypes  = []string{"authorization_code", "refresh_token"}
)

// resourceMetadata is RFC 9728's.
type resourceMetadata struct {
	Resource      string   `json:"resource"`
	Name          string   `json:"resource_name"`
	Documentation string   `json:"resource_documentation"`
	Servers       []string `json:"authorization_servers"`
	Scopes        []string `json:"scopes_supported"`
	BearerMethods []string `json:"bearer_methods_supported"`
}

// serverMetadata is RFC 8414's.
type serverMetadata struct {
	Issuer            string   `json:"issuer"`
	Authorization     string   `json:"authorization_endpoint"`
	Token             string   `json:"token_endpoint"`
	Registration      string   `json:"registration_endpoint"`
	Revocation        string   `json:"revocation_endpoint"`
	Scopes            []string `json:"scopes_supported"`
	ResponseTypes     []string `json:"response_types_supported"`
	ResponseModes     []string `json:"response_modes_supported"`
	GrantTypes        []string `json:"grant_types_supported"`
	ChallengeMethods  []string `json:"code_challenge_methods_supported"`
	TokenMethods      []string `json:"token_endpoint_auth_methods_supported"`
	RevocationMethods []string `json:"revocation_endpoint_auth_methods_supported"`
	SendsIssuer       bool     `json:"authorization_response_iss_parameter_supported,omitempty"`
	TakesDocuments    bool     `json:"client_id_metadata_document_supported,omitempty"`
}

// discovery returns the documents by path. Clients look at the root or under the
// endpoint's path, in either order, so the two must say the same.
func (s *Server) discovery() map[string]any {
	base, scopes := s.PublicURL.String(), []string{httpapi.Scope}
	server := serverMetadata{
		Issuer: base, Authorization: base + ports.ConsentPath, Token: base + tokenPath, Registration: base + registerPath, Revocation: base + revokePath,
		Scopes: scopes, ResponseTypes: []string{"code"}, ResponseModes: []string{"query"}, GrantTypes: grantTypes,
		ChallengeMethods: []string{"S256"}, TokenMethods: authMethods, RevocationMethods: authMethods,
		SendsIssuer: !s.OmitIssuer, TakesDocuments: s.Documents != nil,
	}
	documents := map[string]any{}
	for suffix, path := range map[string]string{"": httpapi.MCPPath, httpapi.MCPPath: httpapi.MCPPath, httpapi.MCPAlias: httpapi.MCPAlias} {
		documents[serverMetadataPath+suffix] = server
		documents[httpapi.ResourceMetadataPath+suffix] = resourceMetadata{
			Resource: base + path, Name: "Claimdesk", Documentation: base + "/developers",
			Servers: []string{base}, Scopes: scopes, BearerMethods: []string{"header"},
		}
	}
	return documents
}

// checkResource refuses a request for tokens to any other server (RFC 8707). Clients
// name this one with or without its path, a last slash or a query, or not at all.
func (s *Server) checkResource(form url.Values) error {
	for _, resource := range form["resource"] {
		u, err := url.Parse(resource)
		if resource != "" && (err != nil || httpapi.Origin(u) != httpapi.Origin(s.PublicURL) || u.User != nil || u.Fragment != "" ||
			!slices.Contains([]string{"", httpapi.MCPPath, httpapi.MCPAlias}, strings.TrimRight(u.Path, "/"))) {
			return refusal("invalid_target", "This server issues tokens only for "+s.Connections.Resource+
				". If apps reach it at another address, its operator must set --public-url to that.")
		}
	}
	return nil
}
