package plugintest_test

import (
	"context"
	"testing"

	"github.com/claimdesk/claimdesk/plugins"
	"github.com/claimdesk/claimdesk/plugins/api"
	"github.com/claimdesk/claimdesk/plugins/plugintest"
)

type input struct {
	Steps []string `json:"steps" is:"required,max=2"`
	Body  string   `json:"body" is:"default=Called."`
}

type output struct {
	Last string `json:"last"`
}

func addNotes(ctx context.Context, in input) (out output, _ error) {
	for _, step := range in.Steps {
		note, err := api.AddClaimNote.Call(ctx, step, api.AddClaimNoteInput{Body: in.Body})
		if err != nil {
			return out, err
		}
		out.Last = note.Body
	}
	return out, nil
}

func TestTheHarnessHoldsAToolToTheHostsRules(t *testing.T) {
	host := plugintest.New(t, plugins.Plugin{Name: "notes", Tools: []plugins.Tool{
		plugins.NewTool(plugins.Spec{Name: "write", Needs: plugins.Access{plugins.Notes: plugins.Write}}, addNotes),
		plugins.NewTool(plugins.Spec{Name: "stray", Needs: plugins.Access{plugins.Tasks: plugins.Write, plugins.Notes: plugins.Read}}, addNotes),
		plugins.NewTool(plugins.Spec{Name: "read", Needs: plugins.Access{plugins.Notes: plugins.Read}}, addNotes),
	}})
	plugintest.Answer(host, api.AddClaimNote, func(in api.AddClaimNoteInput) (api.Note, error) { return api.Note{Body: in.Body}, nil })

	if got, err := plugintest.Call[output](host, "write", input{Steps: []string{"a", "b"}}); err != nil || got.Last != "Called." {
		t.Errorf("got %+v, %v", got, err)
	}
	for _, c := range []struct {
		tool, code string
		input      any
	}{
		{"read", "forbidden", input{Steps: []string{"a"}}},
		{"stray", "forbidden_area", input{Steps: []string{"a"}}},
		{"write", "plugin_failed", input{Steps: []string{"a", "a"}}},
		{"write", "bad_request", input{Steps: []string{"a", "b", "c"}}},
		{"write", "bad_request", input{}},
		{"write", "bad_request", map[string]any{"steps": []string{"a"}, "bdy": "x"}},
	} {
		if _, err := plugintest.Call[output](host, c.tool, c.input); !plugins.Is(err, c.code) {
			t.Errorf("%s with %+v: got %v, want %s", c.tool, c.input, err, c.code)
		}
	}
	host.Also = plugins.Access{plugins.Notes: plugins.Write}
	if _, err := plugintest.Call[output](host, "stray", input{Steps: []string{"a"}}); err != nil {
		t.Errorf("with the area open: %v", err)
	}
}
