// Package pluginhost runs plugins' binaries through go-plugin: one process for
// each firm and plugin, started on demand and stopped when idle.
//
// It contains a plugin's failures. It is not a sandbox: the process runs as the server's user.
package pluginhost

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/claimdesk/claimdesk/modules/firmplugins"
	"github.com/claimdesk/claimdesk/plugins/protocol"
)

// Host implements firmplugins.Host.
type Host struct {
	cache cache
	idle  time.Duration
	log   *slog.Logger

	mu sync.Mutex
	// current are the processes that take new calls. All also has those that are finishing their last.
	current map[owner]*process
	all     map[*process]bool
	closed  bool
	ending  sync.WaitGroup
}

type owner struct{ firmID, plugin string }

// New returns a host that keeps copies of binaries in a folder.
func New(folder string, binaries Binaries, idle time.Duration, log *slog.Logger) *Host {
	return &Host{cache: cache{folder, binaries}, idle: idle, log: log, current: map[owner]*process{}, all: map[*process]bool{}}
}

var errClosed = errors.New("the server is stopping")

// Call implements firmplugins.Host.
func (h *Host) Call(ctx context.Context, call firmplugins.Call) (json.RawMessage, error) {
	p, err := h.acquire(call.Launch)
	if err != nil {
		return nil, err
	}
	defer h.release(p)
	// The call outlasts a caller who hangs up, though its callbacks fail, so that a hang is always found.
	p.launch.Do(func() { p.launchErr = h.start(context.WithoutCancel(ctx), p) })
	var result json.RawMessage
	if err = p.launchErr; err == nil {
		request := protocol.Request{Tool: call.Tool, Input: call.Input, Options: call.Options, Firm: call.Firm, Today: call.Today.String()}
		result, err = p.converse(ctx, request, call.Timeout, call.Callback)
	}
	fault, faulty := errors.AsType[*firmplugins.Fault](err)
	if !faulty && p.launchErr == nil {
		return result, err
	}

	h.mu.Lock()
	defer h.mu.Unlock()
	if h.retire(p); h.closed {
		return nil, errClosed
	}
	if faulty {
		err = &firmplugins.Fault{Code: fault.Code, Reason: fault.Reason, Echo: p.blamed}
		p.blamed = true
	}
	return nil, err
}

func (h *Host) start(ctx context.Context, p *process) error {
	path, err := h.cache.verified(ctx, p.Plugin, p.SHA256)
	if err != nil {
		return err
	}
	return p.start(path)
}

// acquire returns the process for a launch, in place of any that has ended or has another binary or other options.
func (h *Host) acquire(launch firmplugins.Launch) (*process, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed {
		return nil, errClosed
	}
	key := owner{launch.FirmID, launch.Plugin}
	p := h.current[key]
	if p != nil && (!p.Same(launch) || p.child.ended()) {
		h.retire(p)
		p = nil
	}
	if p == nil {
		p = newProcess(launch, h.log.With("plugin", launch.Plugin, "firm", launch.FirmID))
		p.idle = time.AfterFunc(h.idle, func() {
			h.mu.Lock()
			defer h.mu.Unlock()
			if p.calls == 0 {
				h.retire(p)
			}
		})
		h.current[key], h.all[p] = p, true
	}
	p.calls++
	return p, nil
}

func (h *Host) release(p *process) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if p.calls--; h.current[owner{p.FirmID, p.Plugin}] != p {
		h.retire(p)
	} else if p.calls == 0 {
		p.idle.Reset(h.idle)
	}
}

// retire gives a process no more calls, and stops it once it has none. The lock is held.
func (h *Host) retire(p *process) {
	if key := (owner{p.FirmID, p.Plugin}); h.current[key] == p {
		delete(h.current, key)
	}
	if h.all[p] && (p.calls == 0 || h.closed) {
		delete(h.all, p)
		p.idle.Stop()
		h.ending.Go(p.stop)
	}
}

// Keep implements firmplugins.Host.
func (h *Host) Keep(firmID string, wanted []firmplugins.Launch) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for key, p := range h.current {
		if key.firmID == firmID && !slices.ContainsFunc(wanted, p.Same) {
			h.retire(p)
		}
	}
}

// Firms implements firmplugins.Host.
func (h *Host) Firms() (ids []string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for key := range h.current {
		ids = append(ids, key.firmID)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// Close stops every process, and waits for them to end.
func (h *Host) Close() error {
	h.mu.Lock()
	h.closed = true
	for p := range h.all {
		h.retire(p)
	}
	h.mu.Unlock()
	h.ending.Wait()
	return nil
}

// Describe implements firmplugins.Host. It runs a copy, so that the manifest is of the very bytes that are stored.
func (h *Host) Describe(ctx context.Context, binary []byte) (json.RawMessage, error) {
	path, remove, err := h.cache.temporary(binary)
	if err != nil {
		return nil, err
	}
	defer remove()
	p := newProcess(firmplugins.Launch{Plugin: "new"}, slog.New(slog.DiscardHandler))
	defer p.stop()
	if err := p.start(path); err != nil {
		return nil, err
	}
	return p.converse(ctx, protocol.Request{}, startTime, nil)
}
