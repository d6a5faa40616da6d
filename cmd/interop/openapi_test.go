//go:build interop

package interop

import (
	"io"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
)

func TestOpenAPIPassesAnOutsideValidator(t *testing.T) {
	t.Parallel()
	const path = "/api/v1/openapi.json"
	f := apptest.Shared(t)
	f.Enable(apptest.Depreciation, apptest.Args{"claims": "write"})
	public, own := f.Bot.HTTP("GET", path, "", "Authorization", "").Body, f.Bot.HTTP("GET", path, "").Body
	if !strings.Contains(own, `"/plugins/`) {
		t.Fatal("the bot's document lacks the plugin")
	}
	for name, c := range map[string]struct {
		document string
		valid    bool
	}{
		"the public document":     {public, true},
		"a bot's, with a plugin":  {own, true},
		"with an id used twice":   {strings.Replace(public, `"operationId":"get_claim"`, `"operationId":"whoami"`, 1), false},
		"with a type that is not": {strings.Replace(public, `"type":"integer"`, `"type":"int"`, 1), false},
	} {
		t.Run(name, func(t *testing.T) {
			validator := start(t, "openapi.mjs")
			_, err := io.WriteString(validator.input, c.document)
			must(t, err)
			report := gjson.Parse(validator.finish())
			if valid := report.Get("problems").Raw == "[]"; valid != c.valid || report.Get("schemas").Int() == 0 {
				t.Error(report.Raw)
			}
		})
	}
}
