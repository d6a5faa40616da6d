package app

import (
	"context"
	"crypto/x509"
	"fmt"
	"net/url"
	"strings"

	"github.com/spf13/pflag"

	"github.com/claimdesk/claimdesk/adapters/mcp"
	"github.com/claimdesk/claimdesk/adapters/oauth"
	"github.com/claimdesk/claimdesk/adapters/store"
	"github.com/claimdesk/claimdesk/adapters/web"
	"github.com/claimdesk/claimdesk/modules/connections"
)

// AppsConfig says how AI apps reach the server.
type AppsConfig struct {
	// NoMCP turns off the MCP endpoint, and OAuth with it.
	NoMCP bool
	// Origins are other sites whose pages may call MCP.
	Origins           []string
	NoIssuer          bool
	NoClientDocuments bool

	// DocumentAllow and DocumentRoots let a test serve client documents itself.
	DocumentAllow []string
	DocumentRoots *x509.CertPool
}

func (c *AppsConfig) flags(flags *pflag.FlagSet) {
	flags.BoolVar(&c.NoMCP, "no-mcp", false, "turn MCP, OAuth and their discovery off for every firm")
	flags.StringSliceVar(&c.Origins, "mcp-origins", nil, "other sites whose pages may call MCP, comma-separated, such as https://agent.example.com")
	flags.BoolVar(&c.NoIssuer, "oauth-no-iss", false, "leave iss out of OAuth's answers, for clients that fail on it")
	flags.BoolVar(&c.NoClientDocuments, "oauth-no-client-documents", false, "never fetch an app's metadata document, so that apps register instead")
}

func (w *wiring) wireOAuth(context.Context) (err error) {
	config := w.config.Apps
	w.connections = &connections.Module{
		Store: store.Connections{}, Directory: store.NewSystem(w.db), Bots: w.Firms, Runner: w.runner, Resource: w.config.PublicURL + mcp.Path,
	}
	w.register(w.connections)
	w.chores = append(w.chores, w.connections.Chore())
	if config.NoMCP {
		return nil
	}
	server := &oauth.Server{Connections: w.connections, AdmitRegistration: w.Accounts.AdmitRegistration, OmitIssuer: config.NoIssuer, Log: w.config.Log}
	if !config.NoClientDocuments {
		server.Documents, err = oauth.NewDocuments(config.DocumentAllow, config.DocumentRoots)
	}
	w.onSite = append(w.onSite, func(site *web.Site) error {
		server.Dispatcher, server.PublicURL = w.Dispatcher, site.PublicURL
		server.Mount(w.router)
		site.MountConsent(w.router, server)
		return nil
	})
	return err
}

// mountMCP serves the endpoint, to keys and to OAuth tokens, unless the operator has turned it off.
func (w *wiring) mountMCP(endpoint mcp.Endpoint) error {
	if w.config.Apps.NoMCP {
		mcp.MountOff(w.router, w.config.Log)
		return nil
	}
	for _, text := range w.config.Apps.Origins {
		origin, err := url.Parse(strings.TrimRight(strings.TrimSpace(text), "/"))
		if err != nil || origin.Scheme == "" || origin.Host == "" || origin.Path != "" || strings.Contains(origin.Host, "*") {
			return fmt.Errorf("--mcp-origins must list schemes and hosts, such as https://agent.example.com, not %q", text)
		}
		endpoint.Origins = append(endpoint.Origins, origin)
	}
	endpoint.Actors = w.connections.WithTokens(endpoint.Actors)
	return endpoint.Mount(w.router)
}
