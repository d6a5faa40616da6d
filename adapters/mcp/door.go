package mcp

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/gin-gonic/gin"

	"github.com/claimdesk/claimdesk/adapters/internal/httpapi"
	"github.com/claimdesk/claimdesk/core"
)

// paths has each spelling of the endpoint. A redirect from one to another would cost clients their headers.
var paths = []string{Path, Path + "/", httpapi.MCPAlias, httpapi.MCPAlias + "/"}

// MountOff answers in the endpoint's place on a server whose operator has turned MCP off.
func MountOff(router gin.IRouter, log *slog.Logger) {
	for _, path := range paths {
		router.Any(path, func(c *gin.Context) {
			httpapi.WriteError(c.Writer, c.Request, log, core.Errorf(core.NotFound, "Whoever runs this server has turned MCP off."))
		})
	}
}

// checkOrigin refuses a browser's request unless its page is ours, local or
// allowed. It reports whether it has answered a preflight, which carries no credential.
func (e Endpoint) checkOrigin(w http.ResponseWriter, r *http.Request) (answered bool, err error) {
	header := r.Header.Get("Origin")
	if err := httpapi.CheckHost(r, e.PublicURL); err != nil || header == "" {
		return false, err
	}
	origin, err := url.Parse(header)
	if err != nil || !e.allows(origin) {
		return false, core.Errorf(core.Forbidden,
			"Pages from that Origin cannot call this server: only those at its --public-url, on localhost, or listed in --mcp-origins.")
	}
	return httpapi.AllowOrigin(w, r, header), nil
}

func (e Endpoint) allows(origin *url.URL) bool {
	same := func(other *url.URL) bool { return httpapi.Origin(other) == httpapi.Origin(origin) }
	return httpapi.IsLoopback(origin.Hostname()) || same(e.PublicURL) || slices.ContainsFunc(e.Origins, same)
}

// challenge tells a client with no valid credential where to begin OAuth.
func (e Endpoint) challenge(r *http.Request) string {
	challenge := fmt.Sprintf(`Bearer resource_metadata="%s%s%s", scope="%s"`,
		e.PublicURL, httpapi.ResourceMetadataPath, strings.TrimSuffix(r.URL.Path, "/"), httpapi.Scope)
	if r.Header.Get("Authorization") != "" {
		challenge += `, error="invalid_token"`
	}
	return challenge
}
