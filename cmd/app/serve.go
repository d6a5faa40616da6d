package app

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/claimdesk/claimdesk/adapters/mcp"
	"github.com/claimdesk/claimdesk/adapters/rest"
	"github.com/claimdesk/claimdesk/adapters/store"
	"github.com/claimdesk/claimdesk/adapters/web"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/modules/endpoints"
	"github.com/claimdesk/claimdesk/modules/prompts"
)

// DefaultAddr is loopback, so that a new server is reachable by nobody else.
const DefaultAddr = "127.0.0.1:8080"

// drainTime is how long requests and jobs under way get to finish at shutdown.
const drainTime = 20 * time.Second

func (w *wiring) serveHTTP() error {
	log := w.config.Log
	publicURL, err := url.Parse(w.config.PublicURL)
	if err != nil {
		return err
	}
	limiter := op.NewLimiter(w.config.RateLimit, w.config.Clock)
	api := rest.API{Dispatcher: w.Dispatcher, Actors: w.Actors, Limiter: limiter, Log: log, PublicURL: w.config.PublicURL, Version: Version()}
	api.Mount(w.router)
	site := &web.Site{Dispatcher: w.Dispatcher, Sessions: w.sessions, Feeds: w.feeds, PublicURL: publicURL, Clock: w.config.Clock, Log: log}
	if err := site.Mount(w.router); err != nil {
		return err
	}
	for _, mount := range w.onSite {
		if err := mount(site); err != nil {
			return err
		}
	}
	w.router.NoRoute(func(c *gin.Context) {
		if !site.NotFound(c) {
			api.NotFound(c)
		}
	})
	w.router.GET("/healthz", func(c *gin.Context) {
		if err := w.db.Ping(c.Request.Context()); err != nil {
			c.String(http.StatusServiceUnavailable, "the database does not answer\n")
			return
		}
		c.String(http.StatusOK, "ok\n")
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

// Serve answers requests and runs jobs until the context ends, and then lets both finish.
func (a *App) Serve(ctx context.Context, listener net.Listener) error {
	lasting := context.WithoutCancel(ctx)
	if err := a.recordServed(lasting, a.policy.file); err != nil {
		return errors.Join(err, listener.Close())
	}
	defer background(ctx, a.watchPolicy)()
	if err := a.jobs.Start(lasting); err != nil {
		return errors.Join(err, listener.Close())
	}
	server := &http.Server{
		Handler: a.handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute,
		ErrorLog: slog.NewLogLogger(a.config.Log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	var err error
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	drain, cancel := context.WithTimeout(lasting, drainTime)
	defer cancel()
	return errors.Join(err, server.Shutdown(drain), a.jobs.Stop(drain))
}

// recordServed tells admin commands how this server is set up.
func (a *App) recordServed(ctx context.Context, policy store.PolicyFile) error {
	return store.NewSystem(a.db).RecordServed(ctx, store.Served{PublicURL: a.config.PublicURL, Mail: a.mail, Policy: policy})
}

// background runs work until the returned function, which waits for it, is called.
func background(ctx context.Context, work func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() { work(ctx) })
	return func() {
		cancel()
		running.Wait()
	}
}
