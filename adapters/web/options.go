package web

import "slices"

// option is one choice of a select.
type option struct{ Value, Label string }

var yesOrNo = []option{{"true", "Yes"}, {"false", "No"}}

// inWords offers each of an enum's values under its own name.
func inWords[Value ~string](values []Value) (options []option) {
	for _, value := range values {
		options = append(options, option{string(value), words(value)})
	}
	return options
}

func labelFor(options []option, value string) string {
	if i := slices.IndexFunc(options, func(o option) bool { return o.Value == value }); i >= 0 {
		return options[i].Label
	}
	return ""
}

// usualValues are offered in fields that take any text, so that a firm's claims spell them alike.
var usualValues = map[string][]string{
	"loss_type":                {"Hurricane", "Wind", "Hail", "Water", "Flood", "Fire", "Smoke", "Lightning", "Mold", "Sinkhole", "Theft", "Vandalism"},
	"preferred_contact_method": {"Phone", "Text", "Email"},
	"property_type":            {"House", "Condominium", "Mobile home", "Rental", "Commercial"},
}
