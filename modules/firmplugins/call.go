package firmplugins

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

// backoff is how long calls wait to restart a plugin, by its failures in a row. One more than these quarantines it.
var backoff = [...]time.Duration{0, 100 * time.Millisecond, 300 * time.Millisecond, time.Second, 3 * time.Second}

// MaxReasonBytes bounds a Fault's Reason.
const MaxReasonBytes = 400

const maxStepBytes = 8000

func (m *Module) call(ctx context.Context, plugin *plugin, t *tool, input json.RawMessage) (json.RawMessage, error) {
	firm := core.ActorOf(ctx).Firm
	o, err := m.overlay(ctx, firm)
	if err != nil {
		return nil, err
	}
	e := o.enabled[plugin.Name]
	if err := e.admit(plugin, t); err != nil {
		return nil, err
	}
	if err := e.waitOut(ctx); err != nil {
		return nil, err
	}
	result, err := m.Host.Call(ctx, Call{
		Launch: e.launch, Tool: t.Name, Input: input, Timeout: t.timeout(), Firm: firm.Name, Today: core.Today(ctx), Callback: e.callbacks(),
	})
	if err == nil {
		err = t.checkResult(e.launch, result)
	}

	fault, faulty := errors.AsType[*Fault](err)
	if !faulty {
		if e.FailuresInARow > 0 && !core.IsFault(err) {
			m.record(ctx, plugin.Name, func(_ context.Context, health *Health) { health.FailuresInARow = 0 })
		}
		return result, withChanges(ctx, err)
	}
	if !fault.Echo {
		m.Log.WarnContext(ctx, "plugin failed", "operation", t.spec.Name, "firm", firm.ID, "code", fault.Code, "reason", fault.Reason)
		m.record(ctx, plugin.Name, func(ctx context.Context, health *Health) {
			health.FailuresInARow++
			health.Failure, health.FailedAt = "Asked for "+t.Name+", it "+fault.Reason+".", new(core.Now(ctx))
			health.Quarantined = health.Quarantined || health.FailuresInARow >= len(backoff)
		})
	}
	return nil, withChanges(ctx, core.Errorf(fault.Code, "The %s plugin %s.", plugin.Name, fault.Reason))
}

// withChanges tells the caller of a tool that stopped halfway, who would take any other error to mean that nothing was done.
func withChanges(ctx context.Context, err error) error {
	refusal, ok := errors.AsType[*core.Error](err)
	if !ok || !op.Changed(ctx) {
		return err
	}
	told := *refusal
	told.Message = strings.TrimSuffix(told.Message, ".") + ". The tool had made changes by then, which stay; a retry with the same idempotency key does not repeat them."
	return &told
}

func (e *enabled) admit(plugin *plugin, t *tool) error {
	switch {
	case e == nil || e.launch.SHA256 != plugin.sha256:
		return core.Errorf(core.Conflict, "The %s plugin was just switched off or replaced. List the tools again.", plugin.Name)
	case e.Quarantined:
		return core.Errorf(core.PluginQuarantined,
			"The %s plugin is quarantined after %d failures in a row. An owner of the firm can see why, and let it run again, in Settings.", plugin.Name, len(backoff))
	case e.unset != nil:
		return core.Errorf(core.PluginNotConfigured, "An owner of the firm must set the %s plugin's options in Settings: %v", plugin.Name, e.unset)
	}
	// Each callback is checked too. Refusing here keeps a tool from stopping halfway.
	return op.CheckPlugin(e.grant, &t.spec)
}

func (h Health) waitOut(ctx context.Context) error {
	if h.FailuresInARow == 0 {
		return nil
	}
	wait := backoff[min(h.FailuresInARow, len(backoff)-1)]
	select {
	case <-time.After(wait - max(0, core.Now(ctx).Sub(*h.FailedAt))):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// callbacks serves one call. A step's name that is used twice is refused even
// with no idempotency key, so that a tool does not work only for callers who send none.
func (e *enabled) callbacks() Callback {
	done := map[string]bool{}
	return func(ctx context.Context, operation, step string, input json.RawMessage) (json.RawMessage, error) {
		args, err := op.ParseArgs(input)
		if err = errors.Join(ctx.Err(), err); err != nil { // a caller who has gone lends no more authority
			return nil, err
		}
		if done[step] || len(step) > maxStepBytes {
			return nil, core.Errorf(core.PluginFailed, "The %s plugin must give each change a step name of its own, of at most %d bytes.", e.grant.Name, maxStepBytes)
		}
		result, err := op.Step(ctx, op.Part{Name: step, Operation: operation, Args: args, Style: op.Exact, Narrow: e.grant})
		done[step] = err == nil && step != ""
		return result.Body, err
	}
}

func (t *tool) checkResult(launch Launch, result json.RawMessage) error {
	var value any
	err := json.Unmarshal(result, &value)
	if !utf8.Valid(result) {
		err = errors.New("it is not UTF-8")
	} else if err == nil {
		err = t.output.Validate(value)
	}
	if err != nil {
		return &Fault{Code: core.PluginInvalid, Reason: launch.Safe("gave a result that does not fit its own schema ("+err.Error()+")", MaxReasonBytes)}
	}
	return nil
}

// record changes a plugin's health. The call's own outcome stands even if this fails.
func (m *Module) record(ctx context.Context, name string, change func(context.Context, *Health)) {
	actor := core.SystemActor(core.ActorOf(ctx).Firm)
	err := m.edit(context.WithoutCancel(ctx), actor, "quarantine_plugin", name, func(ctx context.Context, setup *Setup) error {
		change(ctx, &setup.Health)
		return m.Store.Save(ctx, setup)
	})
	if err != nil {
		m.Log.ErrorContext(ctx, "could not record a plugin's health", "plugin", name, "firm", actor.Firm.ID, "error", err)
	}
	m.overlays.Delete(actor.Firm.ID) // for callers who were admitted before the change
}

// edit works on a firm's setup, if it has one, outside any operation.
func (m *Module) edit(ctx context.Context, actor *core.Actor, act, name string, work func(context.Context, *Setup) error) error {
	return m.Runner.Write(ctx, actor, &op.Spec{Name: act}, func(ctx context.Context) error {
		switch setup, err := m.Store.Lock(ctx, name); {
		case core.Is(err, core.NotFound):
			return nil
		case err != nil:
			return err
		default:
			return work(ctx, &setup)
		}
	})
}
