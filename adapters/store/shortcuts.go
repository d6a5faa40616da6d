package store

import (
	"strings"

	"github.com/claimdesk/claimdesk/core"
)

// shortcut is what a table keeps so that shared code need not read every row.
type shortcut struct {
	// lacks is the column that holds core.Lacks of the search text.
	lacks string
	// keys are, by model field, the indexed columns of which one value picks few rows.
	keys map[string]keyColumn
}

type keyColumn struct {
	name string
	// of is set if the column stands in for a text that is compared folded, and is in the same order. It gives the column's value for one.
	of func(folded string) string
}

var shortcuts = map[string]shortcut{
	"claims": {lacks: "search_lacks", keys: map[string]keyColumn{
		"policyholder_id":   {name: "policyholder_id"},
		"policyholder_name": {"name_order", core.SortedPart},
		"claim_number":      {"claim_number", strings.ToUpper},
	}},
}

// standIn returns the indexed column that stands in for a text field, if there is one.
func (c columns) standIn(field core.ModelField) (keyColumn, bool) {
	key := shortcuts[c.table].keys[field.Name]
	key.name = c.table + "." + key.name
	return key, key.of != nil
}

// namesRows reports whether a condition picks a few rows by an indexed key.
func (c columns) namesRows(condition core.Condition) bool {
	_, keyed := shortcuts[c.table].keys[condition.Field.Name]
	return condition.Test == core.OneOf && !condition.Not && (keyed || condition.Field.Name == "id")
}
