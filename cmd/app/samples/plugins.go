package samples

import (
	"context"

	"github.com/claimdesk/claimdesk/modules/firmplugins"
)

const samplePlugin = `{"name": "sample", "version": "1", "description": "For the samples to manage.",
	"options": {"type": "object", "properties": {"greeting": {"type": "string"}, "token": {"type": "string", "format": "secret"}}},
	"tools": [{"name": "greet", "title": "Greet", "description": "Says hello.", "needs": {"claims": "read"},
		"input": {"type": "object"}, "output": {"type": "object"}}]}`

// Prepare installs what the samples need of a server's operator. They only manage the plugin, so it needs no binary.
func Prepare(ctx context.Context, plugins *firmplugins.Module) error {
	_, err := plugins.Shelve(ctx, []byte(samplePlugin), nil)
	return err
}

func init() {
	after := func(operation string) Sample {
		return func(s Scene) Args {
			s.Owner(operation, Args{"name": "sample"})
			return Args{"name": "sample"}
		}
	}
	add(map[string]Sample{
		"list_plugins":      nothing,
		"enable_plugin":     after("disable_plugin"),
		"disable_plugin":    after("enable_plugin"),
		"set_plugin_option": func(Scene) Args { return Args{"name": "sample", "option": "greeting", "value": "Hello " + Unique()} },
		"set_plugin_secret": func(Scene) Args { return Args{"name": "sample", "option": "token", "value": "tok_" + Unique()} },
	})
}
