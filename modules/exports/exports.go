// Package exports writes lists as spreadsheets, and a claim or the whole firm as a ZIP.
//
// It reads only by calling operations as the member who asked, so an export
// holds nothing that they could not see on a page.
package exports

import (
	"context"
	"encoding/json"
	"io"
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// Export is what the audit trail says of one.
type Export struct {
	core.Record
	Subject string
	Format  string
	Filters string
}

// Store notes exports.
type Store interface {
	Audit(ctx context.Context, export Export) error
}

// Module makes exports.
type Module struct {
	Store     Store
	Sheets    ports.Sheets
	Documents ports.Documents
	Runner    *op.Runner
	// Dispatcher is a function because the dispatcher is made after the modules.
	Dispatcher func() *op.Dispatcher
	// The columns in which these records import again.
	Claims, Contacts, Leads []ports.SheetColumn
}

// Exports count as reads although they are audited, so that a firm whose subscription has lapsed can still leave.
var (
	exportClaim = op.Spec{Name: "export_claim", Kind: op.Read, Areas: op.In(core.AreaClaims)}
	exportFirm  = op.Spec{Name: "export_firm", Kind: op.Read, Areas: op.In(core.AreaSettings)}
)

// reader calls operations for one export.
type reader struct {
	*Module
	actor *core.Actor
}

func (r reader) audit(ctx context.Context, spec *op.Spec, export Export) error {
	return r.Runner.Write(ctx, r.actor, spec, func(ctx context.Context) error { return r.Store.Audit(ctx, export) })
}

func (r reader) call(ctx context.Context, operation string, args op.Args) (gjson.Result, error) {
	if err := ctx.Err(); err != nil { // SQLite's reads do not look
		return gjson.Result{}, err
	}
	result, err := r.Dispatcher().Call(ctx, r.actor, operation, args, op.Loose)
	return gjson.ParseBytes(result.Body), err
}

// closed reports whether an error only says that something is not the member's to see.
func closed(err error) bool {
	return core.Is(err, core.Forbidden) || core.Is(err, core.ForbiddenArea) || core.Is(err, core.NotFound)
}

// byLastChange are the lists in which an edit moves a row to the front, where a sweep that has passed would miss it.
var byLastChange = []string{"search_claims", "search_contacts", "search_leads", "list_leads", "list_tasks"}

// sweep gives every row of a list, from its first page.
func (r reader) sweep(ctx context.Context, list *op.Operation, filters op.Args, each func(gjson.Result) error) error {
	args := op.Args{}
	maps.Copy(args, filters)
	delete(args, "cursor")
	delete(args, "page")
	if list.Input.Field("limit") != nil {
		args["limit"] = []byte("100")
	}
	if sort := gjson.ParseBytes(args["sort"]); sort.String() == "" && slices.Contains(byLastChange, list.Name) {
		args["sort"] = op.Quote("id")
	}
	for {
		page, err := r.call(ctx, list.Name, args)
		if err != nil {
			return err
		}
		for _, row := range page.Get("data").Array() {
			if err := each(row); err != nil {
				return err
			}
		}
		next := page.Get("next_cursor")
		if next.Str == "" {
			return nil
		}
		args["cursor"] = []byte(next.Raw)
	}
}

// List writes every row that a list operation gives for the filters.
func (m *Module) List(ctx context.Context, actor *core.Actor, operation string, filters op.Args, format ports.SheetFormat, to io.Writer) error {
	list, err := m.Dispatcher().Catalogue().Find(operation)
	if err != nil {
		return err
	}
	if list.Kind != op.Read || rowType(list) == nil {
		return core.Errorf(core.BadRequest, "%s is not a list.", operation)
	}
	if format != ports.CSV && format != ports.XLSX {
		return core.Invalidf("format", "must be csv or xlsx")
	}
	set := maps.Clone(filters)
	maps.DeleteFunc(set, func(name string, value json.RawMessage) bool {
		return string(value) == `""` || name == "cursor" || name == "limit"
	})
	r, spec := reader{m, actor}, op.Spec{Name: "export_list", Kind: op.Read, Areas: list.Areas}
	export := Export{Subject: list.Name, Format: string(format)}
	if len(set) > 0 {
		export.Filters = string(set.JSON())
	}
	if err := r.audit(ctx, &spec, export); err != nil {
		return err
	}
	return r.table(ctx, list, set, format, to)
}

func (r reader) table(ctx context.Context, list *op.Operation, filters op.Args, format ports.SheetFormat, to io.Writer) error {
	columns, ofClaims := columnsOf(rowType(list), ""), false
	switch list.Name {
	case "search_claims", "list_stuck_claims":
		columns, ofClaims = r.Claims, true
	case "search_contacts":
		columns = r.Contacts
	case "search_leads", "list_leads":
		columns = r.Leads
	}
	cells := make([]string, len(columns))
	return r.Sheets.Write(to, format, columns, func(add func([]string) error) error {
		return r.sweep(ctx, list, filters, func(row gjson.Result) error {
			if ofClaims { // their list has only a few fields
				file, err := r.claimFile(ctx, row.Get("id").Str, sections[:inSpreadsheet])
				if core.Is(err, core.NotFound) {
					return nil // it has left the member's teams meanwhile
				} else if err != nil {
					return err
				}
				row = gjson.ParseBytes(file.JSON())
			}
			for i, column := range columns {
				if cells[i] = column.Value(row); column.Kind == ports.DateCell {
					cells[i] = local(cells[i], r.actor.Firm.Zone)
				}
			}
			return add(cells)
		})
	})
}
