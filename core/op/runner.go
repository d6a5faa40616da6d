package op

import (
	"context"
	"slices"
	"time"

	"github.com/claimdesk/claimdesk/core"
)

// Policy decides who may do what.
type Policy interface {
	// Authorize returns the teams that the actor reaches in the operation, and their rights in other areas, or a refusal.
	Authorize(actor *core.Actor, spec *Spec) (core.Scope, core.Rights, error)
}

// Database gives work a handle, in its context, that the stores use.
type Database interface {
	// Read cannot write. With snapshot, all its queries see one state.
	Read(ctx context.Context, snapshot bool, work func(context.Context) error) error
	// Write commits the work together with its audit entries, or not at all.
	Write(ctx context.Context, work func(context.Context) error) error
	// Savepoint undoes only its own work, inside a Write, if that fails.
	Savepoint(ctx context.Context, work func(context.Context) error) error
}

// Runner is the only way to the stores: it authorises work and binds it to a
// firm, its teams and one reading of the clock. The Dispatcher uses it for
// operations; jobs, signed links and prepare steps use it directly.
type Runner struct {
	db     Database
	policy Policy
	clock  func() time.Time
}

// NewRunner returns a runner.
func NewRunner(db Database, policy Policy, clock func() time.Time) *Runner {
	return &Runner{db: db, policy: policy, clock: clock}
}

// Now reads the clock, to the precision that databases keep.
func (r *Runner) Now() time.Time { return r.clock().UTC().Truncate(time.Microsecond) }

// Read runs work that only reads, under the access that spec needs.
func (r *Runner) Read(ctx context.Context, actor *core.Actor, spec *Spec, work func(context.Context) error) error {
	call, err := r.authorize(actor, spec)
	if err != nil {
		return err
	}
	return r.read(ctx, call, spec.Snapshot, work)
}

// Write runs work in one transaction, audited under spec's name. It must not
// be called from inside another.
func (r *Runner) Write(ctx context.Context, actor *core.Actor, spec *Spec, work func(context.Context) error) error {
	call, err := r.authorize(actor, spec)
	if err != nil {
		return err
	}
	return r.write(ctx, call, work)
}

func (r *Runner) read(ctx context.Context, call core.Call, snapshot bool, work func(context.Context) error) error {
	return r.db.Read(core.WithCall(ctx, &call), snapshot, work)
}

func (r *Runner) write(ctx context.Context, call core.Call, work func(context.Context) error) error {
	return r.db.Write(core.WithCall(ctx, &call), func(ctx context.Context) error {
		call.Now = r.Now() // after any wait for the writer, so that times follow the order of commits
		return work(ctx)
	})
}

func (r *Runner) authorize(actor *core.Actor, spec *Spec) (core.Call, error) {
	call := core.Call{Actor: actor, Operation: spec.Name, Now: r.Now()}
	if actor.Kind == core.System {
		call.Scope = core.Scope{AllTeams: true}
		call.Rights = core.AllRights{}
		return call, nil
	}
	if err := checkFirm(actor, spec); err != nil {
		return call, err
	}
	// Checked here and not in the policy, so that no policy can open these to a bot.
	if actor.Kind == core.Bot && spec.Audience == People {
		return call, core.Errorf(core.Forbidden, "Only a person can do this (%s).", spec.Name)
	}
	if err := CheckPlugin(actor.Plugin, spec); err != nil {
		return call, err
	}
	var err error
	call.Scope, call.Rights, err = r.policy.Authorize(actor, spec)
	if actor.Confined != nil {
		call.Scope = call.Scope.Meet(*actor.Confined)
	}
	if actor.Plugin != nil {
		call.Rights = pluginRights{call.Rights, actor.Plugin}
	}
	return call, err
}

// pluginRights are a caller's, less what the firm has not granted the plugin.
type pluginRights struct {
	core.Rights
	plugin *core.Plugin
}

func (p pluginRights) Reach(area core.Area, level core.Level) (core.Scope, error) {
	if !p.plugin.Access[area].Covers(level) {
		return core.Scope{}, pluginLacks(p.plugin, area, level)
	}
	return p.Rights.Reach(area, level)
}

func (p pluginRights) Holds(area core.Area, level core.Level) bool {
	return p.plugin.Access[area].Covers(level) && p.Rights.Holds(area, level)
}

// CheckPlugin holds a plugin to its grant, and to what a bot could do even when a person called it.
func CheckPlugin(plugin *core.Plugin, spec *Spec) error {
	if plugin == nil {
		return nil
	}
	if spec.Audience == People {
		return core.Errorf(core.Forbidden, "Only a person can do this (%s), not a plugin.", spec.Name)
	}
	for _, need := range spec.Needs() {
		if !plugin.Access[need.Area].Covers(need.Level) {
			return pluginLacks(plugin, need.Area, need.Level)
		}
	}
	return nil
}

func pluginLacks(plugin *core.Plugin, area core.Area, level core.Level) error {
	err := core.Errorf(core.ForbiddenArea, "The %s plugin lacks %s access to the %s area. An owner of the firm can grant it.", plugin.Name, level, area)
	err.Area = area
	return err
}

func checkFirm(actor *core.Actor, spec *Spec) error {
	switch firm := actor.Firm; {
	case firm.Subscription == core.Inactive:
		return core.Errorf(core.SubscriptionInactive, "The firm's subscription is inactive. Whoever runs this server can restore it.")
	case spec.Kind == Read, spec.Safeguard, slices.Contains(spec.Areas, core.AreaAccount): // a leaked key or password can always be changed
		return nil
	case firm.Subscription == core.ReadOnly:
		return core.Errorf(core.FirmReadOnly, "The firm's subscription has lapsed, so its records can be read but not changed.")
	case firm.MCPReadOnly && actor.Via == core.ViaMCP:
		return core.Errorf(core.MCPReadOnly, "The firm has set MCP to read-only, so nothing can be changed through it.")
	}
	return nil
}
