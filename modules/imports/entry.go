package imports

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// entry is a row as the input of an operation.
type entry struct {
	*interpreter
	row   ports.SheetRow
	input op.Args
	// values are the inputs as people read them, by name.
	values   map[string]value
	problems []Problem

	recordID   string
	others     []person
	othersFrom cell
	remarks    string
	kept       []string
	strangers  []string

	key, digest string
	call        op.Invocation
	// end is where the row ends in the spool.
	end int64
}

type value struct {
	text string
	from cell
}

func (e *entry) read(f *field, c cell) {
	switch {
	case c.text == "":
	case f == nil:
		e.keep(c)
	case sheetError.MatchString(c.text):
		e.refuse(c, "is a spreadsheet's error, not a value")
	default:
		if err := f.form.read(e, c); err != nil {
			e.refuse(c, err.Error())
		}
	}
}

func (e *entry) refuse(c cell, cause string) {
	e.problems = append(e.problems, Problem{Column: c.heading, Message: fmt.Sprintf("%q %s", clip(c.text, 40), cause)})
}

func (e *entry) text(input string) string { return e.values[input].text }

func (e *entry) name() string {
	return person{First: e.text(e.layout.first), Last: e.text(e.layout.last), Company: e.text(e.layout.company)}.String()
}

func (e *entry) set(input, text string, from cell) {
	if input != "" && text != "" {
		e.input[input], e.values[input] = op.Quote(text), value{text, from}
	}
}

func setList[Item any](e *entry, input string, items []Item, text string, from cell) (err error) {
	e.values[input] = value{text, from}
	e.input[input], err = json.Marshal(items)
	return err
}

// keep puts a cell in the note.
func (e *entry) keep(c cell) { e.kept = append(e.kept, c.heading+": "+c.raw) }

func (e *entry) refer(ids map[string]string, c cell) error {
	if id := ids[core.MatchKey(c.text)]; id != "" {
		e.input[c.field], e.values[c.field] = op.Quote(id), value{c.text, c}
		return nil
	}
	e.keep(c)
	e.strangers = append(e.strangers, clip(c.text, 60))
	return nil
}

// setPeople makes the first person the record's own. On a claim the rest are co-insured.
func (e *entry) setPeople(people []person, from cell) {
	l := e.layout
	if len(people) == 0 {
		e.keep(from)
		return
	}
	p := people[0]
	if l.middle == "" {
		p.First = core.JoinWords(" ", p.First, p.Middle)
	}
	if l.company == "" || e.text(l.company) != "" {
		p.Last, p.Company = core.JoinWords(" ", p.Last, p.Company), ""
	}
	for input, text := range map[string]string{l.first: p.First, l.middle: p.Middle, l.last: p.Last, l.company: p.Company} {
		e.set(input, text, from)
	}
	if len(people) > 1 && e.imp.Kind == Claims {
		e.others, e.othersFrom = slices.Concat(people[1:], e.others), from
	} else if len(people) > 1 {
		e.keep(from)
	}
}

// place sets the parts of an address that no other column has.
func (e *entry) place(a ports.Address, from cell) {
	l := e.layout
	for _, part := range [][2]string{{l.line1, a.AddressLine1}, {l.line2, a.AddressLine2}, {l.city, a.City}, {l.state, a.State}, {l.zip, a.PostalCode}} {
		if e.text(part[0]) == "" {
			e.set(part[0], part[1], from)
		}
	}
}

var parseCloseReason = closeReasons.parser()

// settleClosing makes a claim's stage, closing date and reason agree.
func (e *entry) settleClosing() {
	if closed := e.values["closed_at"]; closed.text != "" && e.text("status") == "" && !e.stageUnread {
		e.set("status", string(ports.Closed), closed.from)
	}
	stage := e.values["status"]
	if stage.text == "" || ports.Stage(stage.text).Open() {
		for _, input := range []string{"closed_at", "close_reason"} { // which an open claim cannot hold
			if v := e.values[input]; v.text != "" {
				e.keep(v.from)
			}
		}
		return
	}
	_, qualifier := cutQualifier(stage.from.text)
	if reason, err := parseCloseReason(cmp.Or(qualifier, stage.from.text)); err == nil && e.text("close_reason") == "" {
		e.set("close_reason", reason, stage.from)
	}
}

// finish settles what depends on several cells.
func (e *entry) finish() {
	l := e.layout
	if first := e.values[l.first]; e.imp.Kind == Claims && e.recordID == "" && e.text(l.last) != "" && conjunction.MatchString(first.text) {
		e.setPeople(parseHousehold(e.text(l.last)+", "+first.text), first.from)
	}
	if p, _ := parseName(e.text(l.company)); e.imp.Kind == Contacts && e.recordID == "" && p.First != "" && p.First == e.text(l.first) && p.Last == e.text(l.last) {
		delete(e.input, l.company) // bookkeeping programs list people and businesses in one column
		delete(e.values, l.company)
	}
	if e.imp.Kind == Claims {
		e.settleClosing()
	}
	if len(e.others) > 0 {
		names := make([]string, len(e.others))
		for i, other := range e.others {
			names[i] = other.String()
		}
		_ = setList(e, "co_insureds", e.others, strings.Join(names, "; "), e.othersFrom) // strings always encode
	}
	if code, ok := stateCode(e.text(l.state)); ok {
		e.set(l.state, code, e.values[l.state].from)
	}
	zip := e.values[l.zip]
	e.set(l.zip, restoreZIP(zip.text, e.text(l.state)), zip.from)
	note := core.JoinWords("\n\n", e.remarks, strings.Join(e.kept, "\n"))
	e.set(l.note, note, cell{heading: "The note made of the unmatched columns"})
	e.identify()
}

// identify derives the key and digest, from values rather than cells so that they do not depend on how the file was saved.
func (e *entry) identify() {
	identity := []string{string(e.imp.Kind)}
	var prefix string // with it, a file in order of number writes few pages of the index
	switch number := e.text("file_number"); {
	case e.recordID != "":
		identity = append(identity, "id", e.recordID)
	case strings.ContainsFunc(number, unicode.IsDigit): // not "TBD"
		number = strings.TrimLeft(strings.ToUpper(number), "0")
		identity, prefix = append(identity, "file", number), clip(core.MatchKey(number), 16)
	default:
		identity = append(identity, core.MatchKey(number))
		for _, input := range e.layout.identity {
			identity = append(identity, strings.TrimLeft(core.MatchKey(e.text(input)), "0"))
		}
	}
	// A name counts the same whether or not the firm has that member yet.
	says := []string{e.remarks}
	for _, line := range e.kept {
		_, text, _ := strings.Cut(line, ": ")
		says = append(says, text)
	}
	for input, v := range e.values {
		if input == "assigned_to_user_id" || input == "assigned_to_team_id" {
			says = append(says, v.from.raw)
		} else if input != e.layout.note {
			says = append(says, input+"="+v.text)
		}
	}
	slices.Sort(says)
	e.key, e.digest = prefix+fingerprint(identity), fingerprint(says)
}

func fingerprint(parts []string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:16])
}

// blame turns an operation's refusal into problems with columns.
func (e *entry) blame(refusal *core.Error) (problems []Problem) {
	for _, p := range refusal.Fields {
		input, _, _ := strings.Cut(p.Field, "[")
		from, message := e.values[input].from, p.Message
		for other, v := range e.values { // a message may name a second input
			if strings.Contains(other, "_") {
				message = strings.ReplaceAll(message, other, v.from.heading)
			}
		}
		if from.text != "" && !strings.HasPrefix(message, "(") {
			message = fmt.Sprintf("%q %s", clip(from.text, 40), message)
		}
		problems = append(problems, Problem{Column: cmp.Or(from.heading, p.Field), Message: message})
	}
	if problems == nil {
		return []Problem{{Message: strings.TrimSuffix(refusal.Message, ".")}}
	}
	return problems
}
