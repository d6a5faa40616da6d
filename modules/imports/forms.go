package imports

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// form is how a field's cells are read and written.
type form struct {
	// read puts a cell, which is not empty, into the entry.
	read func(e *entry, c cell) error
	// late forms are read after the others, whose values they do not replace.
	late  bool
	dates bool

	cell ports.CellKind
	show func(gjson.Result) string
}

// cell is a value and where it is from. Text is raw on one line.
type cell struct{ field, heading, raw, text string }

// parsed reads a cell as one input. A word such as "N/A" is no value, and goes to the note.
func parsed(parse func(string) (string, error)) func(*entry, cell) error {
	return func(e *entry, c cell) error {
		if unknownWords.MatchString(c.text) {
			e.keep(c)
			return nil
		}
		value, err := parse(c.text)
		if err == nil {
			e.set(c.field, value, c)
		}
		return err
	}
}

// chosen also keeps the file's own word, where that is not ours.
func chosen(among choices) form {
	read := parsed(among.parser())
	return form{read: func(e *entry, c cell) error {
		err := read(e, c)
		if value := e.text(c.field); value != "" && core.MatchKey(value) != core.MatchKey(c.text) {
			e.keep(c)
		}
		return err
	}}
}

var (
	asText  = form{read: func(e *entry, c cell) error { e.set(c.field, c.text, c); return nil }}
	asProse = form{read: func(e *entry, c cell) error { e.set(c.field, c.raw, c); return nil }}
	asNote  = form{read: func(e *entry, c cell) error { e.remarks = c.raw; return nil }}
	// A fact is text that "N/A" cannot be, as a surname or a peril could.
	asFact       = form{read: parsed(func(cell string) (string, error) { return cell, nil })}
	asCode       = form{read: parsed(parseCode)}
	asDeductible = form{read: parsed(parseDeductible)}

	asDate    = form{read: parsed(parseDate), dates: true, cell: ports.DateCell}
	asMoney   = form{read: parsed(parseMoney), cell: ports.NumberCell, show: func(v gjson.Result) string { return v.Raw }}
	asPercent = form{read: parsed(parsePercent), show: func(v gjson.Result) string { return v.Raw + "%" }}

	asStage, asLeadStatus       = chosen(stages), chosen(leadStatuses)
	asCloseReason, asPolicyType = chosen(closeReasons), chosen(policyTypes)

	asRecordID  = form{read: func(e *entry, c cell) error { e.recordID = c.text; return nil }}
	asOurNumber = form{late: true, read: func(e *entry, c cell) error {
		if e.text("file_number") == "" {
			e.set("file_number", c.text, c)
		} else {
			e.keep(c)
		}
		return nil
	}}
)

var asYesNo = form{
	read: func(e *entry, c cell) error {
		err := parsed(parseYesNo)(e, c)
		if value := e.text(c.field); value != "" {
			e.input[c.field] = json.RawMessage(value)
		}
		return err
	},
	show: func(v gjson.Result) string { return map[bool]string{true: "Yes", false: "No"}[v.Bool()] },
}

var asDates = form{dates: true, show: showEach(gjson.Result.String), read: func(e *entry, c cell) error {
	var dates []string
	for text := range strings.SplitSeq(c.text, ";") {
		date, err := parseDate(strings.TrimSpace(text))
		if err != nil {
			return err
		}
		dates = append(dates, date)
	}
	return setList(e, c.field, dates, strings.Join(dates, "; "), c)
}}

// asEmail takes the first of several addresses, and keeps them all in the note.
var asEmail = form{read: func(e *entry, c cell) error {
	addresses := strings.FieldsFunc(c.text, func(r rune) bool { return strings.ContainsRune(" ,;<>", r) })
	for _, address := range addresses {
		if strings.Contains(address, "@") && len(addresses) > 1 {
			e.keep(c)
			c.text = address
			break
		}
	}
	return parsed(func(s string) (string, error) { return strings.TrimPrefix(s, "mailto:"), nil })(e, c)
}}

var (
	phoneKind      = regexp.MustCompile(`(?i)^(phone|tel|cell|mobile|home|work|main): ?`)
	phoneSeparator = regexp.MustCompile(` ?(:::|[,;/]| or ) ?`)
	// dialable is false of "no landline", and of a number that is labelled as something else: "Fax: …".
	dialable = regexp.MustCompile(`^[^:\d]*(\d\D{0,3}){7}`)
)

// asPhone takes the first number of a row, which may have several in a cell or in several columns. The rest go to the note.
var asPhone = form{read: func(e *entry, c cell) error {
	text := phoneKind.ReplaceAllString(c.text, "")
	if e.text(c.field) != "" || (strings.ContainsFunc(text, unicode.IsLetter) && !dialable.MatchString(text) && !scientific.MatchString(text)) {
		e.keep(c)
		return nil
	}
	if parts := phoneSeparator.Split(text, 2); len(parts) > 1 && dialable.MatchString(parts[0]) && dialable.MatchString(phoneKind.ReplaceAllString(parts[1], "")) {
		e.keep(c)
		text = parts[0]
	}
	c.text = text
	return asCode.read(e, c)
}}

var asName = form{late: true, read: func(e *entry, c cell) error {
	if l := e.layout; e.text(l.first)+e.text(l.last) == "" && !unknownWords.MatchString(c.text) {
		people := parseNames(c.raw)
		if e.setPeople(people, c); saysMore(c.raw, people) {
			e.keep(c)
		}
	} else if core.MatchKey(c.text) != core.MatchKey(e.text(l.first)+e.text(l.last)) {
		e.keep(c)
	}
	return nil
}}

var asCoInsured = form{
	late: true,
	read: func(e *entry, c cell) error {
		switch e.othersFrom = c; {
		case unknownWords.MatchString(c.text):
		case e.recordID == "":
			e.others = append(e.others, parseNames(c.raw)...)
		default:
			for name := range strings.SplitSeq(c.text, "; ") { // our export inverts a person's name, so one that is not is a business
				if strings.Contains(name, ",") || !strings.Contains(name, " ") {
					e.others = append(e.others, parseNames(name)...)
				} else {
					e.others = append(e.others, person{Company: name})
				}
			}
		}
		if asides.MatchString(c.text) {
			e.keep(c)
		}
		return nil
	},
	show: showEach(func(v gjson.Result) string {
		name := core.JoinWords(", ", v.Get("last_name").Str, core.JoinWords(" ", v.Get("first_name").Str, v.Get("middle_name").Str))
		if name == "" {
			return v.Get("company").Str
		}
		return name
	}),
}

var asAddress = form{late: true, read: func(e *entry, c cell) error {
	if unknownWords.MatchString(c.text) {
		e.keep(c)
		return nil
	}
	l, a := e.layout, parseAddress(c.raw)
	state, _ := stateCode(e.text(l.state))
	agrees := func(mine, theirs string) bool {
		return mine == "" || theirs == "" || core.MatchKey(mine) == core.MatchKey(theirs)
	}
	if e.recordID == "" && !agrees(a.State, state) { // the state decides the deadlines
		return fmt.Errorf("is in %s, but %s says %s", a.State, e.values[l.state].from.heading, state)
	}
	// With columns of its own for the rest, the cell is split only if it says the same.
	if e.recordID != "" || !agrees(a.City, e.text(l.city)) || !agrees(a.PostalCode, e.text(l.zip)) {
		a = ports.Address{AddressLine1: c.text}
	}
	if l.line2 == "" || e.text(l.line2) != "" {
		a.AddressLine1, a.AddressLine2 = core.JoinWords(", ", a.AddressLine1, a.AddressLine2), ""
	}
	e.place(a, c)
	return nil
}}

var asLocality = form{read: func(e *entry, c cell) error {
	a := parseAddress(c.text)
	if a.City == "" {
		a.City, a.AddressLine1 = a.AddressLine1, ""
	}
	if a.State == "" || a.AddressLine1+a.AddressLine2 != "" {
		e.keep(c)
	}
	if a.State != "" {
		e.place(ports.Address{City: a.City, State: a.State, PostalCode: a.PostalCode}, c)
	}
	return nil
}}

// A name that the firm lacks does not hold a row back: most of a firm's people join after its files do.
var (
	asMember = form{read: func(e *entry, c cell) error { return e.refer(e.members, c) }}
	asTeam   = form{read: func(e *entry, c cell) error { return e.refer(e.teams, c) }}
)
