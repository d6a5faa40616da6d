package web

import (
	"html/template"
	"maps"
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/modules/firmplugins"
)

func init() {
	show("/settings/plugins", "settings_plugins", pluginSettings)
	show("/settings/plugins/:plugin", "settings_plugin", onePluginSettings)
}

func pluginSettings(r *request) []firmplugins.Plugin {
	openSettings(r, "Plugins")
	return r.read[core.Page[firmplugins.Plugin]]("list_plugins", nil).Data
}

func onePluginSettings(r *request) firmplugins.Plugin {
	plugin := r.settingsRow("plugin", pluginSettings(r), func(p firmplugins.Plugin) string { return p.Name })
	r.Title = plugin.Name + " · " + r.Title
	return plugin
}

// PluginAccessGrid enables a plugin, or changes its grant. For one that has been granted nothing, it starts at what the tools need.
func (r *request) PluginAccessGrid(plugin firmplugins.Plugin) (template.HTML, error) {
	f, err := r.Form("enable_plugin")
	if err != nil {
		return "", err
	}
	f.fixed.Set("name", plugin.Name)
	access, label, hints := plugin.Access, "Save access", map[core.Area]string{}
	if f.done = "Access saved"; plugin.Status == firmplugins.Off {
		label, f.done = "Enable with this access", "{name} is enabled"
		if !slices.ContainsFunc(core.BotAreas, func(area core.Area) bool { return access[area].Covers(core.Read) }) {
			access = plugin.Needs
		}
	}
	for area, level := range plugin.Needs {
		hints[area] = "Its tools need " + strings.ToLower(labelFor(botLevels, string(level))) + "."
	}
	return f.accessGrid(access, hints, label)
}

// PluginNeeds puts a tool's needs into words.
func (*request) PluginNeeds(needs core.Access) string {
	var all []string
	for _, area := range slices.Sorted(maps.Keys(needs)) {
		all = append(all, string(needs[area])+" "+string(area))
	}
	return strings.Join(all, ", ")
}

// PluginOptionForm sets one option. The operation takes any value as text, so the control is shaped from the option.
func (r *request) PluginOptionForm(plugin string, o firmplugins.Option) (template.HTML, error) {
	name, hint := "set_plugin_option", "Leave it empty to unset it."
	switch {
	case o.Secret:
		name, hint = "set_plugin_secret", "It is stored encrypted and never shown again. Leave it empty to delete it."
	case o.Default != "":
		hint = "Leave it empty for the default, " + o.Default + "."
	}
	f, err := r.Form(name)
	if err != nil {
		return "", err
	}
	value := &op.Field{Name: "value", Type: op.Text, Secret: o.Secret, Multiline: o.Multiline, Choices: o.Choices}
	switch o.Type {
	case op.Boolean:
		value.Type, value.Nullable = op.Boolean, true // a choice of yes, no or neither
	case op.Date, op.Money, op.Percent:
		value.Type = o.Type
	default:
	}
	f.operation = &op.Operation{Spec: f.operation.Spec, Input: &op.Field{Type: op.Object, Fields: []*op.Field{value}}}
	f.fixed.Set("name", plugin)
	f.fixed.Set("option", o.Name)
	f.values.Set(value.Name, o.Value)
	f.Title, f.Intro, f.Style, f.Submit = words(o.Name), o.Description, "small", "Save"
	f.labels[value.Name], f.hints[value.Name] = words(o.Name), hint
	if o.Set {
		return f.render("form-dialog", "Change")
	}
	return f.render("form-dialog", "Set")
}
