package httpapi

import (
	"cmp"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/claimdesk/claimdesk/core"
)

// What the MCP endpoint and its OAuth server must agree on.
const (
	MCPPath = "/api/mcp"
	// MCPAlias is for clients that are reported to take no other path.
	MCPAlias             = "/mcp"
	ResourceMetadataPath = "/.well-known/oauth-protected-resource"
	Scope                = "mcp:use"
)

// IsLoopback reports whether a host can only mean the caller's own computer.
func IsLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || (err == nil && address.IsLoopback())
}

// Origin is an address's scheme, host and port, in one spelling.
func Origin(u *url.URL) string {
	usual := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), usual)
}

// CheckHost stops DNS rebinding, in which a web page reaches this server under
// a name of its own. A bare address cannot be rebound.
func CheckHost(r *http.Request, publicURL *url.URL) error {
	host := (&url.URL{Host: r.Host}).Hostname()
	if _, err := netip.ParseAddr(host); err != nil && !IsLoopback(host) && !strings.EqualFold(host, publicURL.Hostname()) {
		return core.Errorf(core.Forbidden,
			"This server does not answer to that Host. Its operator must set --public-url to the address that clients use, and have any proxy pass Host on.")
	}
	return nil
}

// AllowOrigin lets pages from an origin read the answer, though never with
// cookies. It answers a preflight, and reports whether the request was one.
func AllowOrigin(w http.ResponseWriter, r *http.Request, origin string) (preflight bool) {
	header := w.Header()
	header.Set("Access-Control-Allow-Origin", origin)
	header.Set("Access-Control-Expose-Headers", "WWW-Authenticate, Retry-After")
	header.Add("Vary", "Origin")
	if r.Method != http.MethodOptions {
		return false
	}
	// Clients add Mcp- headers of their own naming.
	header.Set("Access-Control-Allow-Headers", cmp.Or(r.Header.Get("Access-Control-Request-Headers"), "Authorization, Content-Type"))
	header.Set("Access-Control-Allow-Methods", "GET, POST, DELETE")
	header.Set("Access-Control-Max-Age", "7200")
	w.WriteHeader(http.StatusNoContent)
	return true
}
