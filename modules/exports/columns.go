package exports

import (
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// rowType returns the type of a list's rows, or nil if the operation is no list.
func rowType(list *op.Operation) reflect.Type {
	if list.Output.Kind() != reflect.Struct {
		return nil
	}
	if data, ok := list.Output.FieldByName("Data"); ok && data.Type.Kind() == reflect.Slice && data.Type.Elem().Kind() == reflect.Struct {
		return data.Type.Elem()
	}
	return nil
}

// columnsOf makes a column of each field, and of each field of an object inside. A list stays JSON.
func columnsOf(row reflect.Type, prefix string) (columns []ports.SheetColumn) {
	for field := range row.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		t, path := field.Type, prefix+name
		if t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
		column := ports.SheetColumn{Heading: heading(path), Value: func(row gjson.Result) string { return row.Get(path).String() }}
		switch {
		case name == "" && field.Anonymous && t.Kind() == reflect.Struct:
			columns = append(columns, columnsOf(t, prefix)...)
			continue
		case name == "" || name == "-" || name == "version":
			continue
		case t == reflect.TypeFor[core.Date]() || t == reflect.TypeFor[time.Time]():
			column.Kind = ports.DateCell
		case t.Kind() == reflect.Struct:
			columns = append(columns, columnsOf(t, path+".")...)
			continue
		case t.Kind() == reflect.Int || t.Kind() == reflect.Int64:
			column.Kind, column.Value = ports.NumberCell, func(row gjson.Result) string {
				return strings.TrimPrefix(row.Get(path).Raw, "null") // as written, so that money keeps its cents
			}
		}
		columns = append(columns, column)
	}
	// Ids go last, out of a reader's way.
	isID := func(c ports.SheetColumn) int {
		if c.Heading == "Id" || strings.HasSuffix(c.Heading, " id") {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(columns, func(a, b ports.SheetColumn) int { return isID(a) - isID(b) })
	return columns
}

var spaces = strings.NewReplacer("_", " ", ".", " ")

func heading(path string) string {
	if path == "" {
		return ""
	}
	return strings.ToUpper(path[:1]) + spaces.Replace(path[1:])
}

// local shows an instant on the firm's clock, as pages do. Anything else stays as it is.
func local(cell string, zone *time.Location) string {
	if instant, err := time.Parse(time.RFC3339, cell); err == nil {
		return strings.TrimSuffix(instant.In(zone).Format(time.DateTime), " 00:00:00")
	}
	return cell
}
