package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/claimdesk/claimdesk/adapters/authz"
	"github.com/claimdesk/claimdesk/adapters/store"
	"github.com/claimdesk/claimdesk/configs"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

const (
	// policyPoll is how often the file is read. Unlike a watch, that sees it replaced by any means.
	policyPoll = 250 * time.Millisecond
	// policyRetry is how often a refused file is tried again, since what it names may have been added.
	policyRetry = 10 * time.Second
)

// livePolicy is the op.Policy in force.
type livePolicy struct {
	current atomic.Pointer[authz.Policy]
	mu      sync.Mutex // guards file
	file    store.PolicyFile
}

// Authorize implements op.Policy.
func (p *livePolicy) Authorize(actor *core.Actor, spec *op.Spec) (core.Scope, core.Rights, error) {
	return p.current.Load().Authorize(actor, spec)
}

// loadPolicy gives an admin command that names no file the policy that the server last accepted.
func (w *wiring) loadPolicy(ctx context.Context) (err error) {
	var policy *authz.Policy
	if path := w.config.PolicyFile; path == "" {
		w.policy.file = w.lastServed.Policy
		policy, _, err = compilePolicy(w.policy.file, nil)
	} else if w.policy.file, err = readPolicy(path); err == nil {
		policy, err = w.vetPolicy(ctx, w.policy.file)
	}
	w.policy.current.Store(policy)
	return err
}

func readPolicy(path string) (store.PolicyFile, error) {
	text, err := os.ReadFile(path) //nolint:gosec // the operator chose the file
	if err != nil {
		err = fmt.Errorf("read the policy: %w", err)
	}
	return store.PolicyFile{Path: path, Text: string(text)}, err
}

// compilePolicy adds the operator's lines to the built-in ones. Names is nil for a file that has been checked before.
func compilePolicy(file store.PolicyFile, names *authz.Names) (_ *authz.Policy, dormant []authz.Line, _ error) {
	builtIn, err := authz.Parse("built-in", configs.Policy)
	if err != nil {
		return nil, nil, err
	}
	own, err := authz.Parse(file.Path, file.Text)
	if names != nil {
		dormant, err = names.Dormant(own), errors.Join(err, names.Check(own))
	}
	if err != nil {
		return nil, nil, err
	}
	policy, err := authz.New(configs.Model, append(builtIn, own...))
	return policy, dormant, err
}

// vetPolicy compiles a file that is to be put in force.
func (a *App) vetPolicy(ctx context.Context, file store.PolicyFile) (*authz.Policy, error) {
	names, err := a.policyNames(ctx)
	if err != nil {
		return nil, err
	}
	policy, dormant, err := compilePolicy(file, names)
	for _, line := range dormant {
		a.config.Log.WarnContext(ctx, "a policy line does nothing, since its plugin's tool has gone or changed", "file", line.File, "line", line.Number)
	}
	return policy, err
}

func (a *App) policyNames(ctx context.Context) (*authz.Names, error) {
	names := &authz.Names{Firms: map[string]string{}}
	for _, operation := range a.Dispatcher.Catalogue().All() {
		names.Operations = append(names.Operations, &operation.Spec)
	}
	tools, err := a.Plugins.Specs(ctx)
	if err != nil {
		return nil, err
	}
	names.Operations = append(names.Operations, tools...)
	system := store.NewSystem(a.db)
	served, err := system.LastServed(ctx)
	if err != nil {
		return nil, err
	}
	names.Accepted, _ = authz.Parse(served.Policy.Path, served.Policy.Text) // a line that no longer reads excuses nothing
	known, err := system.Names(ctx)
	for _, named := range known {
		names.Firms[named.Kind+":"+named.ID] = named.FirmID
	}
	return names, err
}

// ReloadPolicy reads the policy file now. If it is refused, the policy in force stays.
func (a *App) ReloadPolicy(ctx context.Context) error {
	file, err := readPolicy(a.config.PolicyFile)
	if err != nil {
		return err
	}
	return a.adoptPolicy(ctx, file)
}

func (a *App) adoptPolicy(ctx context.Context, file store.PolicyFile) error {
	a.policy.mu.Lock()
	defer a.policy.mu.Unlock()
	if file == a.policy.file {
		return nil
	}
	policy, err := a.vetPolicy(ctx, file)
	if err != nil {
		return err
	}
	if err := a.recordServed(ctx, file); err != nil {
		return err
	}
	a.policy.file = file
	a.policy.current.Store(policy)
	a.config.Log.InfoContext(ctx, "the policy was reloaded", "file", file.Path)
	return nil
}

// watchPolicy adopts the file once two readings agree: one that is caught half
// written could be valid, and lack its last denials.
func (a *App) watchPolicy(ctx context.Context) {
	if a.config.PolicyFile == "" {
		return
	}
	var (
		last     store.PolicyFile
		retryAt  time.Time
		reported string
	)
	for tick := time.Tick(policyPoll); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		file, err := readPolicy(a.config.PolicyFile)
		switch {
		case err != nil:
			last = store.PolicyFile{}
		case file != last:
			last, retryAt = file, time.Time{}
			continue
		case time.Now().Before(retryAt):
			continue
		default:
			err, retryAt = a.adoptPolicy(ctx, file), time.Now().Add(policyRetry)
		}
		if err == nil {
			reported = ""
		} else if err.Error() != reported && ctx.Err() == nil {
			reported = err.Error()
			a.config.Log.ErrorContext(ctx, "the policy file was refused, and the last good one stays in force", "error", err)
		}
	}
}
