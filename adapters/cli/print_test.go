package cli

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestTablesFitAndKeepTextAsText(t *testing.T) {
	var out strings.Builder
	reply := `{"data":[{"team_id":"0123456789012345678901234567890123456789","name":"A\u001b[2J\tB","fee":{"earned":12.50}},{"name":"Muñoz","tags":["x","y"]}],"next_cursor":"abc","total":null}`
	if err := tables(&out, gjson.Parse(reply), 40); err != nil {
		t.Fatal(err)
	}
	want := "next_cursor  abc\n\ndata (2)\nNAME     FEE.EARNED  TAGS\nA [2J B  12.50       \nMuñoz                x, y\n" +
		"No room for team_id. Choose with --fields, or pipe the output for JSON.\n"
	if out.String() != want {
		t.Errorf("got\n%s\nwant\n%s", &out, want)
	}
}

func TestTablesSpendTheirWidthOnWhatPeopleRead(t *testing.T) {
	id, why := strings.Repeat("1", 36), strings.Repeat("word ", 12)+"end"
	for reply, want := range map[string]string{
		`{"data":[{"body":"` + why + `"}]}`:                                            why,
		`{"stuck":[{"id":"` + id + `","status":"intake","why":"` + why + `"}]}`:        "No room for id.",
		`{"data":[{"id":"` + id + `","claim_number":"CC-1","why":"` + why + `"}]}`:     "No room for id.",
		`{"data":[{"id":"` + id + `","claim_number":"CC-1","claim_id":"` + id + `"}]}`: "No room for claim_id.",
	} {
		var out strings.Builder
		if err := tables(&out, gjson.Parse(reply), 80); err != nil || !strings.Contains(out.String(), want) {
			t.Errorf("want %q, got %v\n%s", want, err, &out)
		}
	}
}
