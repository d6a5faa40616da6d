package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/claimdesk/claimdesk/adapters/server"
	"github.com/claimdesk/claimdesk/adapters/store"
)

// DefaultAddr is loopback, so that a new server is reachable by nobody else.
const DefaultAddr = "127.0.0.1:8080"

// drainTime is how long requests and jobs under way get to finish at shutdown.
const drainTime = 20 * time.Second

// Serve answers requests and runs jobs until the context ends, and then lets both finish.
func (a *App) Serve(ctx context.Context, listener net.Listener) error {
	lasting, log := context.WithoutCancel(ctx), a.config.Log
	a.policy.mu.Lock()
	err := a.recordServed(lasting, a.policy.file)
	a.policy.mu.Unlock()
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	defer background(ctx, a.watchPolicy)()
	defer background(ctx, a.watchReplicas)()
	defer background(ctx, a.backUpNightly)()
	defer background(ctx, a.Plugins.Tend)()
	if err := a.jobs.Start(lasting); err != nil {
		return errors.Join(err, listener.Close())
	}
	main := server.Port{Listener: listener, Handler: server.Front{Routes: a.handler, Log: log, Stall: server.Stall, Observe: a.front.observe}}
	if https := a.front.https; https != nil {
		main = https.Secure(main)
		defer background(ctx, func(ctx context.Context) { https.Tend(ctx, log) })()
	}
	running, ctx := errgroup.WithContext(ctx)
	for _, port := range append(slices.Collect(maps.Values(a.front.others)), main) {
		running.Go(func() error { return port.Serve(ctx, drainTime, log) })
	}
	running.Go(func() error {
		<-ctx.Done()
		drain, cancel := context.WithTimeout(lasting, drainTime)
		defer cancel()
		return a.jobs.Stop(drain)
	})
	return running.Wait()
}

// Listen opens the port that a flag names.
func Listen(ctx context.Context, flag, addr string) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", addr)
	if errors.Is(err, fs.ErrPermission) {
		return nil, fmt.Errorf("%w; a port below 1024 needs root or the systemd unit in configs, or choose another with --%s", err, flag)
	} else if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --%s", err, flag)
	}
	return listener, nil
}

// recordServed tells admin commands and replicas how this server is set up.
func (a *App) recordServed(ctx context.Context, policy store.PolicyFile) error {
	err := store.NewSystem(a.db).RecordServed(ctx, store.Served{
		PublicURL: a.config.PublicURL, Mail: a.mail, Policy: policy, Nightly: a.config.backsUpNightly(),
	})
	if err == nil {
		a.db.AnnouncePolicy(setupMark(policy.Text))
	}
	return err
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
