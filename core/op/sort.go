package op

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/core"
)

// sort reads keys such as "status,-created_at", or Ransack's "created_at desc".
func (c *checker) sort(f *Field, path string, raw json.RawMessage) json.RawMessage {
	text, err := unquote(raw)
	if err != nil {
		var keys []string
		if c.style == Exact || json.Unmarshal(raw, &keys) != nil {
			return c.refuse(path, "must be text, such as -created_at")
		}
		if text = strings.Join(keys, ","); text == "" {
			return nil
		}
	}
	if strings.Count(text, ",") >= core.MaxSortKeys {
		return c.refuse(path, "can have at most %d keys", core.MaxSortKeys)
	}
	var order core.Sort
	for written := range strings.SplitSeq(text, ",") {
		name, descending := strings.CutPrefix(strings.TrimSpace(written), "-")
		if stem, direction, _ := strings.Cut(name, " "); !descending && slices.Contains([]string{"asc", "desc"}, strings.ToLower(direction)) {
			name, descending = stem, strings.EqualFold(direction, "desc")
		}
		switch field, known := f.model.Field(name); {
		case !known:
			c.refuse(path, "names %q, which is no field of %s. Did you mean %s?", shown(name), f.model.Name, Nearest(name, f.model.Names(core.ModelField.Sorts)))
		case !field.Sorts():
			c.refuse(path, "cannot use %s, which is long text", name)
		case slices.ContainsFunc(order, func(key core.SortKey) bool { return key.Field.Name == name }):
			c.refuse(path, "names %s twice", name)
		default:
			order = append(order, core.SortKey{Field: field, Descending: descending})
		}
	}
	canonical, _ := json.Marshal(order) //nolint:errchkjson // strings always encode
	return canonical
}
