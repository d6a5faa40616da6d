package firmplugins

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

// overlay is a firm's enabled plugins, as they stood at a PluginsVersion or later.
type overlay struct {
	version    int64
	operations []*op.Operation
	enabled    map[string]*enabled
	// wanted are the processes that may go on running.
	wanted []Launch
}

type enabled struct {
	Health
	launch Launch
	grant  *core.Plugin
	// unset says which options keep the plugin from running.
	unset error
}

// Overlay returns the module as an op.Overlay.
func (m *Module) Overlay() op.Overlay { return firmTools{m} }

type firmTools struct{ module *Module }

func (f firmTools) Operations(ctx context.Context, firm core.Firm) ([]*op.Operation, error) {
	o, err := f.module.overlay(ctx, firm)
	return o.operations, err
}

func (m *Module) overlay(ctx context.Context, firm core.Firm) (*overlay, error) {
	kept, _ := m.overlays.Load(firm.ID)
	if o, ok := kept.(*overlay); ok && o.version >= firm.PluginsVersion {
		return o, nil
	}
	o := &overlay{version: firm.PluginsVersion, enabled: map[string]*enabled{}}
	err := m.Runner.Read(ctx, core.SystemActor(firm), &listPlugins, func(ctx context.Context) error {
		return m.each(ctx, func(plugin *plugin, setup Setup) {
			if !setup.Enabled {
				return
			}
			e := &enabled{Health: setup.Health, grant: &core.Plugin{Name: plugin.Name, Access: setup.Access}}
			e.launch, e.unset = m.launch(ctx, plugin, setup)
			if o.enabled[plugin.Name] = e; !e.Quarantined {
				o.wanted = append(o.wanted, e.launch)
			}
			for i := range plugin.Tools {
				t := &plugin.Tools[i]
				o.operations = append(o.operations, op.NewDynamic(t.spec, t.input, t.Output,
					func(ctx context.Context, input json.RawMessage) (json.RawMessage, error) {
						return m.call(ctx, plugin, t, input)
					}))
			}
		})
	})
	if err == nil {
		m.overlays.Store(firm.ID, o)
	}
	return o, err
}

// each visits every installed plugin with the firm's setup of it, which may be blank.
func (m *Module) each(ctx context.Context, visit func(*plugin, Setup)) error {
	plugins, err := m.plugins(ctx)
	if err != nil {
		return err
	}
	setups, err := m.Store.Setups(ctx)
	if err != nil {
		return err
	}
	for _, plugin := range plugins {
		var setup Setup
		if i := slices.IndexFunc(setups, func(s Setup) bool { return s.Name == plugin.Name }); i >= 0 {
			setup = setups[i]
		}
		visit(plugin, setup)
	}
	return nil
}

// plugins passes over a stored manifest that is not valid, which must not take a firm's other tools with it.
func (m *Module) plugins(ctx context.Context) (plugins []*plugin, _ error) {
	installed, err := m.Shelf.Plugins(ctx)
	for _, one := range installed {
		if plugin, invalid := compile(one); invalid != nil {
			m.Log.ErrorContext(ctx, "a plugin's stored manifest is not valid: install it again", "plugin", one.Name, "error", invalid)
		} else {
			plugins = append(plugins, plugin)
		}
	}
	return plugins, err
}
