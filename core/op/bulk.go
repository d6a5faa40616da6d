package op

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/core"
)

// RowsField is the one input of a bulk operation.
const RowsField = "rows"

type bulkInput struct {
	Rows []json.RawMessage `json:"rows" is:"required,max=500" doc:"The input of each call."`
}

type bulkOutput struct {
	Succeeded int `json:"succeeded"`
	Failed    int `json:"failed"`
	// BudgetExhausted says that some of the rows that failed did so only for want of units.
	BudgetExhausted bool      `json:"budget_exhausted,omitempty"`
	Results         []bulkRow `json:"results"`
}

type bulkRow struct {
	Index  int             `json:"index"`
	Status int             `json:"status"`
	Result json.RawMessage `json:"result,omitempty"`
	Error  *core.Error     `json:"error,omitempty"`
}

// notRun replaces the usual refusal, whose "nothing was done" is not true of the call.
const notRun = "Not run: the units are spent. Send this row later, under a new idempotency key."

// Bulk declares an operation that runs another for each of many rows. Every
// row has its own transaction, so other writers take their turns between them.
func Bulk(name, path string, each *Operation) *Operation {
	spec := each.Spec
	spec.Name, spec.Title, spec.Audience, spec.Route = name, each.Title+", in bulk", Bots, Create(path)
	spec.Repeats = each.Name
	spec.Description = fmt.Sprintf("Runs %s for each of up to 500 rows, in order. Each row succeeds or fails alone, so check every status. "+
		"With an idempotency key, a retry finishes an interrupted call and repeats nothing.", each.Name)
	operation := NewComposite(spec, func(ctx context.Context, in bulkInput) (out bulkOutput, err error) {
		r, err := admittedOf(ctx)
		if err != nil {
			return out, err
		}
		var spent error
		for i, raw := range in.Rows {
			row := bulkRow{Index: i, Status: each.Route.Status}
			switch row.Result, err = runRow(ctx, each, i, raw, r.style); {
			case ctx.Err() != nil:
				return out, ctx.Err()
			case core.IsFault(err) && r.key != "": // to be retried, not remembered as this row's answer
				return out, err
			case err != nil:
				row.Error = core.AsError(err)
				if code := row.Error.Code; code == core.SessionBudgetExhausted || code == core.DailyQuotaExhausted {
					spent, out.BudgetExhausted, row.Error = err, true, core.Errorf(code, notRun)
				}
				row.Status = row.Error.Code.Status()
				out.Failed++
			default:
				out.Succeeded++
			}
			out.Results = append(out.Results, row)
		}
		if out.Succeeded == 0 { // refused like any other call, which leaves its key free
			return out, spent
		}
		return out, nil
	})
	operation.Each = each
	return operation
}

func runRow(ctx context.Context, each *Operation, index int, raw json.RawMessage, style Style) (json.RawMessage, error) {
	args, err := ParseArgs(raw)
	if err != nil || blank(raw) {
		return nil, core.Errorf(core.BadRequest, "The row must be a JSON object.")
	}
	if args[KeyField] != nil {
		return nil, core.Invalidf(KeyField, "belongs on the whole call, not on a row")
	}
	result, err := Step(ctx, Part{Name: strconv.Itoa(index), Operation: each.Name, Args: args, Style: style})
	return result.Body, err
}

// outcomeOfRows reads the reply, since that is all that a replay has.
func outcomeOfRows(body json.RawMessage) (someFailed, unfinished bool) {
	parts := gjson.GetManyBytes(body, "failed", "budget_exhausted")
	return parts[0].Int() > 0, parts[1].Bool()
}
