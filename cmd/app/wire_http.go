package app

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/gin-gonic/gin"
	"golang.org/x/crypto/acme"

	"github.com/claimdesk/claimdesk/adapters/manual"
	"github.com/claimdesk/claimdesk/adapters/mcp"
	"github.com/claimdesk/claimdesk/adapters/metrics"
	"github.com/claimdesk/claimdesk/adapters/rest"
	"github.com/claimdesk/claimdesk/adapters/server"
	"github.com/claimdesk/claimdesk/adapters/store"
	"github.com/claimdesk/claimdesk/adapters/web"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/modules/endpoints"
	"github.com/claimdesk/claimdesk/modules/financials"
	"github.com/claimdesk/claimdesk/modules/prompts"
	"github.com/claimdesk/claimdesk/modules/stages"
	"github.com/claimdesk/claimdesk/ports"
)

// front is what a server has besides its routes.
type front struct {
	observe func(server.Exchange)
	https   *server.HTTPS
	// others are the ports besides the main one, by their flag.
	others map[string]server.Port
}

// Addr returns where the port of --metrics-addr or --redirect-addr listens.
func (a *App) Addr(flag string) net.Addr { return a.front.others[flag].Listener.Addr() }

// wireServer comes before any route, so that each is known by its pattern.
func (w *wiring) wireServer(ctx context.Context) error {
	w.router.Use(server.NoteRoute)
	w.router.GET("/livez", func(c *gin.Context) { c.String(http.StatusOK, "ok\n") })
	w.router.GET(healthPath, w.ready(w.secret.mark(publicMark)))
	if w.config.Data == AnyData { // an admin command runs beside the server that has the ports
		return nil
	}
	config := w.config.Server
	w.front.others = map[string]server.Port{}
	if config.MetricsAddr != "" {
		m := metrics.New(Version(), w.db.Pools(), w.jobs.queue.Backlog)
		w.observers = append(w.observers, m.Call)
		w.front.observe = func(e server.Exchange) { m.Request(e.Method, e.Route, e.Status, e.Duration) }
		if err := w.listen(ctx, "metrics-addr", config.MetricsAddr, m.Handler()); err != nil {
			return err
		}
	}
	if config.Domain == "" {
		return nil
	}
	authority := &acme.Client{DirectoryURL: config.ACMEDirectory, HTTPClient: config.ACMEClient, UserAgent: "claimdesk/" + Version()}
	w.front.https = server.NewHTTPS(config.Domain, authority, store.NewSystem(w.db), w.secret.vault("certificates"))
	if config.RedirectAddr == "off" {
		return nil
	}
	return w.listen(ctx, "redirect-addr", config.RedirectAddr, w.front.https.Plain(w.config.PublicURL))
}

func (w *wiring) listen(ctx context.Context, flag, addr string, handler http.Handler) error {
	listener, err := Listen(ctx, flag, addr)
	if err != nil {
		return err
	}
	w.front.others[flag] = server.Port{Listener: listener, Handler: handler}
	w.closers = append(w.closers, func() error { _ = listener.Close(); return nil }) // Serve may have closed it
	return nil
}

const (
	healthPath = "/healthz"
	// markHeader lets the doctor tell this installation from whatever else answers at its address.
	markHeader = "Claimdesk-Installation"
	publicMark = "public mark"
	readyTime  = 3 * time.Second
)

func (a *App) ready(mark string) gin.HandlerFunc {
	return func(c *gin.Context) {
		ctx, cancel := context.WithTimeout(c.Request.Context(), readyTime)
		defer cancel()
		c.Header(markHeader, mark)
		c.Header("Cache-Control", "no-store")
		if a.db.Ping(ctx) != nil {
			c.String(http.StatusServiceUnavailable, "the database does not answer\n")
			return
		}
		c.String(http.StatusOK, "ok\n")
	}
}

// trustProxies makes each request's RemoteAddr the visitor's, where a trusted proxy names them. An https
// site with no --domain has a proxy, which is taken to be on this machine unless it is named.
func (w *wiring) trustProxies(context.Context) error {
	const header = "X-Forwarded-For"
	proxies := w.config.TrustedProxies
	if len(proxies) == 0 && w.config.Server.Domain == "" && strings.HasPrefix(w.config.PublicURL, "https:") {
		proxies = []string{"127.0.0.0/8", "::1"}
	}
	w.router.ForwardedByClientIP, w.router.RemoteIPHeaders = true, []string{header}
	if err := w.router.SetTrustedProxies(proxies); err != nil {
		return fmt.Errorf("--trusted-proxies must list addresses or ranges, such as 172.18.0.0/16: %w", err)
	}
	w.router.Use(func(c *gin.Context) {
		if c.GetHeader(header) != "" {
			c.Request.RemoteAddr = net.JoinHostPort(c.ClientIP(), "0")
		}
	})
	return nil
}

func (w *wiring) serveHTTP() error {
	log := w.config.Log
	publicURL, err := url.Parse(w.config.PublicURL)
	if err != nil {
		return err
	}
	limiter := w.limiter()
	api := rest.API{Dispatcher: w.Dispatcher, Actors: w.Actors, Limiter: limiter, Log: log, PublicURL: w.config.PublicURL, Version: Version()}
	api.Mount(w.router)
	site := &web.Site{Dispatcher: w.Dispatcher, Sessions: w.Accounts, Feeds: w.Accounts, PublicURL: publicURL, Clock: w.config.Clock, Log: log}
	site.Imports, site.Exports = w.Imports, w.Exports
	if err := site.Mount(w.router); err != nil {
		return err
	}
	site.MountAccounts(w.router, w.Accounts)
	site.MountDevelopers(w.router, manual.ForBots(w.Dispatcher.Catalogue(), w.config.PublicURL, w.config.RateLimit))
	if w.oauth != nil {
		w.oauth.Dispatcher, w.oauth.PublicURL = w.Dispatcher, publicURL
		w.oauth.Mount(w.router)
		site.MountConsent(w.router, w.oauth)
	}
	w.router.NoRoute(func(c *gin.Context) {
		if !site.NotFound(c) {
			api.NotFound(c)
		}
	})
	w.handler = w.router
	resources, err := w.resources()
	if err != nil {
		return err
	}
	return w.mountMCP(mcp.Endpoint{
		Resources:  resources,
		Dispatcher: w.Dispatcher, Actors: w.Actors, Limiter: limiter, Instructions: prompts.Instructions, Prompts: prompts.All(),
		Compact: endpoints.CompactTools, PublicURL: publicURL, Version: Version(), Log: log,
	})
}

// limiter counts in memory on SQLite, which has no replicas, so that a read there never needs the disk.
func (w *wiring) limiter() *op.Limiter {
	if w.config.DatabaseURL == "" {
		return op.NewLimiter(w.config.RateLimit, w.config.Clock)
	}
	return op.NewSharedLimiter(w.config.RateLimit, w.config.Clock, store.NewSystem(w.db))
}

// resources are the pages of reference that MCP offers. They need the finished catalogue.
func (w *wiring) resources() ([]ports.Resource, error) {
	conventions, err := prompts.Conventions(w.Dispatcher.Catalogue())
	return []ports.Resource{conventions, stages.Reference(), financials.Reference(), w.ruleBook.Reference()}, err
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
