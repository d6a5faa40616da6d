package manual

import (
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// replyDepth shows the rows of a list, and the parts of a record, but not their parts.
const replyDepth = 2

// shape outlines a reply: {id, rows [{name}]}. It is empty for a plain value.
func shape(s *jsonschema.Schema, depth int) string {
	switch {
	case s.Items != nil:
		return "[" + shape(s.Items, depth) + "]"
	case s.AdditionalProperties != nil, s.Properties != nil && depth == 0:
		return "{…}"
	case s.Properties == nil:
		return ""
	}
	var outline []string
	for _, name := range s.PropertyOrder {
		outline = append(outline, strings.TrimSpace(name+when(!slices.Contains(s.Required, name), "?")+" "+shape(s.Properties[name], depth-1)))
	}
	return "{" + list(outline) + "}"
}
