package app

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/gin-gonic/gin"
	"github.com/spf13/pflag"
	"golang.org/x/crypto/acme"

	"github.com/claimdesk/claimdesk/adapters/metrics"
	"github.com/claimdesk/claimdesk/adapters/server"
	"github.com/claimdesk/claimdesk/adapters/store"
	"github.com/claimdesk/claimdesk/core/op"
)

// ServerConfig is how the server meets the network and its operator.
type ServerConfig struct {
	// Domain turns HTTPS on.
	Domain        string
	ACMEDirectory string
	// ACMEClient is nil unless a test has an authority of its own to trust.
	ACMEClient   *http.Client
	RedirectAddr string
	MetricsAddr  string
	LogLevel     string
	LogFormat    string
}

func (c *ServerConfig) flags(flags *pflag.FlagSet) {
	flags.StringVar(&c.Domain, "domain", "", "serve HTTPS at this name, with a certificate that renews itself; this accepts the certificate authority's terms")
	flags.StringVar(&c.ACMEDirectory, "acme-directory", server.LetsEncrypt, "certificate authority for --domain")
	flags.StringVar(&c.RedirectAddr, "redirect-addr", ":80", "with --domain, where to send plain HTTP on to HTTPS; off for nowhere")
	flags.StringVar(&c.MetricsAddr, "metrics-addr", "", "address to serve Prometheus metrics on, with no password, such as 127.0.0.1:9464")
	flags.StringVar(&c.LogLevel, "log-level", "info", "debug (every request), info (refused and slow ones), warn or error")
	flags.StringVar(&c.LogFormat, "log-format", "text", "text or json")
}

var domainPattern = regexp.MustCompile(`^([a-z0-9]([a-z0-9-]*[a-z0-9])?\.)+[a-z][a-z0-9-]+$`)

// useDomain makes the public address from the domain, or checks the one that was given.
func (c *Config) useDomain() error {
	domain := strings.ToLower(c.Server.Domain)
	if domain == "" {
		return nil
	}
	if !domainPattern.MatchString(domain) {
		return fmt.Errorf("--domain must be a bare name, such as claims.example.com, not %q", c.Server.Domain)
	}
	c.Server.Domain, c.PublicURL = domain, cmp.Or(c.PublicURL, "https://"+domain)
	if u, err := url.Parse(c.PublicURL); err != nil || u.Scheme != "https" || !strings.EqualFold(u.Hostname(), domain) {
		return fmt.Errorf("--public-url must be https://%s to go with --domain, or be left out", domain)
	}
	return nil
}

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

// limiter counts in memory on SQLite, which has no replicas, so that a read there never needs the disk.
func (w *wiring) limiter() *op.Limiter {
	if w.config.DatabaseURL == "" {
		return op.NewLimiter(w.config.RateLimit, w.config.Clock)
	}
	return op.NewSharedLimiter(w.config.RateLimit, w.config.Clock, store.NewSystem(w.db))
}
