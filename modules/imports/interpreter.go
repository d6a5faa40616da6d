package imports

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// interpreter turns the rows of one file into entries.
type interpreter struct {
	imp    Import
	layout *layout
	// members and teams are ids by the ways of writing their names. A way that two share has none.
	members, teams map[string]string
	// stageUnread is set if a column that may give a claim's stage goes to the note.
	stageUnread bool
	// prepare checks a row's input.
	prepare func(op.Args) op.Invocation
}

var stageHeading = regexp.MustCompile(`(?i)status|stage`)

func (m *Module) newInterpreter(ctx context.Context, actor *core.Actor, imp Import) (*interpreter, error) {
	in := &interpreter{imp: imp, layout: layouts[imp.Kind], members: map[string]string{}, teams: map[string]string{}}
	in.stageUnread = slices.ContainsFunc(imp.unmatched(), stageHeading.MatchString)
	in.prepare = func(input op.Args) op.Invocation {
		return m.Dispatcher().Invocation(in.layout.operation, input, actor.Firm.Zone)
	}
	result, err := m.Dispatcher().Call(ctx, actor, "list_team_members", op.Args{}, op.Exact)
	if err != nil {
		return nil, err
	}
	var roster struct {
		Members []struct {
			UserID      string `json:"user_id"`
			Name, Email string
		}
		Teams []core.Ref
	}
	err = json.Unmarshal(result.Body, &roster)
	for _, member := range roster.Members {
		p, _ := parseName(member.Name)
		for _, way := range []string{member.Name, member.Email, p.First + p.Last, p.Last + p.First, p.First, p.Last, fmt.Sprintf("%.1s%s", p.First, p.Last)} {
			enrol(in.members, way, member.UserID)
		}
	}
	for _, team := range roster.Teams {
		enrol(in.teams, team.Name, team.ID)
	}
	return in, err
}

func enrol(ids map[string]string, name, id string) {
	key := core.MatchKey(name)
	if other, taken := ids[key]; key == "" || (taken && other != id) {
		id = ""
	}
	ids[key] = id
}

func (in *interpreter) interpret(row ports.SheetRow) *entry {
	e := &entry{interpreter: in, row: row, input: op.Args{}, values: map[string]value{}}
	width := min(len(row.Cells), len(in.imp.Columns))
	if countFilled(row.Cells[width:]) > 0 {
		e.problems = []Problem{{Message: "The row has more cells than there are columns, so its values may have shifted: put quotation marks round any that holds the separator"}}
		return e
	}
	if in.imp.Kind == Claims && width > 0 && len(in.imp.Columns) > 2 && countFilled(row.Cells) == 1 {
		e.problems = []Problem{{Message: "The row has only one cell, like a heading or a footer: add to it if it is a claim"}}
		return e
	}
	if mayBeTotals(row.Cells) {
		e.problems = []Problem{{Message: "The row starts like a line of totals: change its first cell if it is a record"}}
		return e
	}
	for _, late := range []bool{false, true} {
		for i, raw := range row.Cells[:width] {
			column, f := in.imp.Columns[i], in.layout.byName[in.imp.Matching[i]]
			if raw != "" && late == (f != nil && f.form.late) && !column.ours() {
				e.read(f, cell{field: in.imp.Matching[i], heading: column.Heading, raw: prose(raw), text: oneLine(raw)})
			}
		}
	}
	e.finish()
	if len(e.problems) == 0 && in.imp.Kind == Claims && !slices.ContainsFunc(claimMarks, func(input string) bool { return e.text(input) != "" }) {
		e.problems = []Problem{{Message: "The row has no insured, address or number to know a claim by. If it belongs to the row above, as under merged cells, add it to that row"}}
	}
	return e
}

var claimMarks = []string{"file_number", "policyholder_first_name", "policyholder_last_name", "policyholder_company", "loss_address_line1", "carrier_claim_number", "policy_number"}
