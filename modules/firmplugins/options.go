package firmplugins

import (
	"bytes"
	"context"
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

// Launch is what a process is started for. A change to any of it takes a new process.
type Launch struct {
	FirmID, Plugin, SHA256 string
	// Options includes the secrets, in the clear.
	Options json.RawMessage
	secrets []string
}

// Same reports whether one process can serve both.
func (l Launch) Same(other Launch) bool {
	return l.FirmID == other.FirmID && l.Plugin == other.Plugin && l.SHA256 == other.SHA256 && bytes.Equal(l.Options, other.Options)
}

// Safe makes a plugin's words fit to show, store and log: short, valid text
// without the firm's secrets, which errors tend to quote inside a URL.
func (l Launch) Safe(text string, maxBytes int) string {
	for _, secret := range l.secrets {
		for _, form := range []string{secret, url.QueryEscape(secret), url.PathEscape(secret)} {
			text = strings.ReplaceAll(text, form, "[secret]")
		}
	}
	if len(text) > maxBytes {
		text = text[:maxBytes] + "…"
	}
	return strings.TrimSpace(strings.ReplaceAll(strings.ToValidUTF8(text, ""), "\x00", ""))
}

func secretOwner(setup Setup, option string) string { return setup.ID + " " + option }

// launch fails, naming the options at fault, while the plugin cannot be run for want of them.
func (m *Module) launch(ctx context.Context, plugin *plugin, setup Setup) (Launch, error) {
	launch := Launch{FirmID: core.ActorOf(ctx).Firm.ID, Plugin: plugin.Name, SHA256: plugin.sha256}
	values := op.Args{}
	for _, option := range plugin.options.Fields {
		value := setup.Options[option.Name]
		if option.Secret {
			value = ""
		}
		if sealed := setup.Secrets[option.Name]; sealed != "" && option.Secret {
			var err error
			if value, err = m.Vault.Open(sealed, secretOwner(setup, option.Name)); err != nil {
				return launch, core.Invalidf(option.Name, "was stored under another secret than this server's, and must be set again")
			}
			launch.secrets = append(launch.secrets, value)
		}
		values[option.Name] = op.Quote(value)
	}
	slices.SortFunc(launch.secrets, func(a, b string) int { return len(b) - len(a) }) // one may be part of another
	values, err := plugin.options.Check(ctx, values, op.Loose)
	launch.Options = values.JSON()
	return launch, err
}

var setOption = op.Spec{
	Name: "set_plugin_option", Title: "Set a plugin's option",
	Description: "Sets one of the options that a plugin declares, from its next call on.",
	Kind:        op.Write, Areas: owners, Overwrites: true,
}

type optionInput struct {
	pluginRef
	Option string `json:"option" is:"required"`
	Value  string `json:"value" is:"multiline,max=20000" doc:"As text, whatever its type. Leave it out to go back to the default."`
}

func (m *Module) setOption(ctx context.Context, in optionInput) (Plugin, error) {
	return m.change(ctx, in.Name, func(plugin *plugin, setup *Setup) error {
		if delete(setup.Options, in.Option); in.Value != "" {
			setup.Options[in.Option] = in.Value
		}
		return plugin.checkOption(ctx, in.Option, in.Value, false)
	})
}

var setSecret = op.Spec{
	Name: "set_plugin_secret", Title: "Set a plugin's secret",
	Description: "Sets one of a plugin's secret options, such as a key to another service. It is stored encrypted and never shown again.",
	Kind:        op.Write, Areas: owners, Overwrites: true,
}

type secretInput struct {
	pluginRef
	Option string `json:"option" is:"required"`
	Value  string `json:"value" is:"secret,max=20000" doc:"Leave it out to delete the secret."`
}

func (m *Module) setSecret(ctx context.Context, in secretInput) (Plugin, error) {
	return m.change(ctx, in.Name, func(plugin *plugin, setup *Setup) error {
		delete(setup.Options, in.Option) // an earlier version may have kept it in the clear
		if delete(setup.Secrets, in.Option); in.Value != "" {
			setup.Secrets[in.Option] = m.Vault.Seal(in.Value, secretOwner(*setup, in.Option))
		}
		return plugin.checkOption(ctx, in.Option, in.Value, true)
	})
}

func (p *plugin) checkOption(ctx context.Context, name, value string, secret bool) error {
	var names []string
	for _, option := range p.options.Fields {
		names = append(names, option.Name)
	}
	option := p.options.Field(name)
	switch {
	case len(names) == 0:
		return core.Invalidf("option", "is not known: the %s plugin has no options", p.Name)
	case option == nil:
		return core.Invalidf("option", "must be one of %s", strings.Join(names, ", "))
	case option.Secret && !secret:
		return core.Invalidf("option", "is a secret: set it with %s", setSecret.Name)
	case !option.Secret && secret:
		return core.Invalidf("option", "is not a secret: set it with %s", setOption.Name)
	}
	alone := *option
	alone.Name, alone.Required = "value", false
	_, err := (&op.Field{Type: op.Object, Fields: []*op.Field{&alone}}).Check(ctx, op.Args{alone.Name: op.Quote(value)}, op.Loose)
	return err
}
