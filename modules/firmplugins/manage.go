package firmplugins

import (
	"context"
	"slices"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// A grant to a plugin is of the same kind as one to a bot.
var owners = op.In(core.AreaBots)

// Status is where a plugin stands in a firm.
type Status string

// A plugin that NeedsOptions is enabled, but its tools refuse until those are set.
const (
	Off          Status = "off"
	On           Status = "on"
	NeedsOptions Status = "needs_options"
	Quarantined  Status = "quarantined"
)

// Values implements core.Enum.
func (Status) Values() []string { return core.Names(Off, On, NeedsOptions, Quarantined) }

// Plugin is an installed plugin as a firm's owner sees it.
type Plugin struct {
	Name        string `json:"name"`
	Version     string `json:"version"`
	Description string `json:"description"`
	Status      Status `json:"status"`
	// Access is what the firm granted, and Needs the least under which every tool works.
	Access  core.Access `json:"access"`
	Needs   core.Access `json:"needs"`
	Tools   []Tool      `json:"tools"`
	Options []Option    `json:"options"`
	Health
}

// Tool is one of a Plugin's.
type Tool struct {
	Name        string      `json:"name"`
	Title       string      `json:"title"`
	Description string      `json:"description"`
	Kind        op.Kind     `json:"kind"`
	Needs       core.Access `json:"needs"`
	// Granted reports whether the plugin's access covers those needs.
	Granted bool `json:"granted"`
}

// Option is one of a Plugin's. A secret has no Value.
type Option struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Type        op.Type  `json:"type"`
	Choices     []string `json:"choices,omitempty"`
	Multiline   bool     `json:"multiline,omitempty"`
	Secret      bool     `json:"secret"`
	Default     string   `json:"default,omitempty"`
	Set         bool     `json:"set"`
	Value       string   `json:"value,omitempty"`
	// Problem keeps the plugin from running, and continues the option's name.
	Problem string `json:"problem,omitempty"`
}

func (m *Module) view(ctx context.Context, plugin *plugin, setup Setup) Plugin {
	view := Plugin{
		Name: plugin.Name, Version: plugin.Version, Description: plugin.Description, Status: On,
		Access: ports.Levels{}.Access(), Needs: plugin.needs(), Options: []Option{}, Health: setup.Health,
	}
	if setup.Access != nil {
		view.Access = setup.Access
	}
	for _, t := range plugin.Tools {
		granted := op.CheckPlugin(&core.Plugin{Access: setup.Access}, &t.spec) == nil
		view.Tools = append(view.Tools, Tool{t.spec.Name, t.Title, t.Description, t.spec.Kind, t.Needs, granted})
	}
	var problems core.Problems
	if _, unset := m.launch(ctx, plugin, setup); unset != nil {
		problems, view.Status = core.AsError(unset).Fields, NeedsOptions
	}
	for _, f := range plugin.options.Fields {
		option := Option{
			Name: f.Name, Description: f.Description, Type: f.Type, Choices: f.Choices, Multiline: f.Multiline, Secret: f.Secret, Default: f.Default,
			Set: setup.Secrets[f.Name] != "",
		}
		if !f.Secret {
			option.Value, option.Set = setup.Options[f.Name]
		}
		if i := slices.IndexFunc(problems, func(p core.Problem) bool { return p.Field == f.Name }); i >= 0 {
			option.Problem = problems[i].Message
		}
		view.Options = append(view.Options, option)
	}
	if !setup.Enabled {
		view.Status = Off
	} else if setup.Quarantined {
		view.Status = Quarantined
	}
	return view
}

var listPlugins = op.Spec{
	Name: "list_plugins", Title: "List plugins",
	Description: "The plugins installed on this server, each with its tools, the firm's grant and options, and why it last failed.",
	Kind:        op.Read, Areas: owners,
}

func (m *Module) list(ctx context.Context, _ op.None) (core.Page[Plugin], error) {
	var all []Plugin
	err := m.each(ctx, func(plugin *plugin, setup Setup) { all = append(all, m.view(ctx, plugin, setup)) })
	return core.Whole(all), err
}

type pluginRef struct {
	Name string `json:"name" is:"required" doc:"The plugin, from list_plugins."`
}

// change edits the firm's setup of a plugin, starting one if need be.
func (m *Module) change(ctx context.Context, name string, edit func(*plugin, *Setup) error) (Plugin, error) {
	installed, err := m.installed(ctx, name)
	if err != nil {
		return Plugin{}, err
	}
	plugin, err := compile(installed)
	if err != nil {
		return Plugin{}, err
	}
	setup, err := m.Store.Lock(ctx, name)
	if core.Is(err, core.NotFound) {
		setup = Setup{ID: core.NewID(), Name: name, Access: ports.Levels{}.Access(), Options: map[string]string{}, Secrets: map[string]string{}}
	} else if err != nil {
		return Plugin{}, err
	}
	if err := edit(plugin, &setup); err != nil {
		return Plugin{}, err
	}
	return m.view(ctx, plugin, setup), m.Store.Save(ctx, &setup)
}

var enablePlugin = op.Spec{
	Name: "enable_plugin", Title: "Enable a plugin",
	Description: "Adds a plugin's tools for the firm's bots, or changes what it is granted. It also lifts a quarantine.",
	Kind:        op.Write, Areas: owners, Overwrites: true,
}

type enableInput struct {
	pluginRef
	Access *ports.Levels `json:"access" doc:"The most that it may do in each area; one left out is off. Without this the grant stays as it was, which at first is nothing."`
}

func (m *Module) enable(ctx context.Context, in enableInput) (Plugin, error) {
	return m.change(ctx, in.Name, func(_ *plugin, setup *Setup) error {
		if in.Access != nil {
			setup.Access = in.Access.Access()
		}
		setup.Enabled, setup.Quarantined, setup.FailuresInARow = true, false, 0
		return nil
	})
}

var disablePlugin = op.Spec{
	Name: "disable_plugin", Title: "Disable a plugin",
	Description: "Takes a plugin's tools away from the next call on. Its grant and options are kept.",
	Kind:        op.Write, Areas: owners, Overwrites: true, Safeguard: true,
}

func (m *Module) disable(ctx context.Context, in pluginRef) (Plugin, error) {
	return m.change(ctx, in.Name, func(_ *plugin, setup *Setup) error {
		setup.Enabled = false
		return nil
	})
}
