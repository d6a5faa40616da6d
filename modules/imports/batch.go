package imports

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// Outcome is what came of a row.
type Outcome string

// A row that is AlreadyHere says nothing new.
const (
	Made        Outcome = "made"
	AlreadyHere Outcome = "already_here"
	Bad         Outcome = "bad"
)

// verdict is an entry's outcome in one attempt at a batch.
type verdict struct {
	*entry
	outcome  Outcome
	problems []Problem
	receipt  Receipt
}

func (v verdict) badRow() BadRow {
	return BadRow{Row: v.row.Number, Problems: v.problems, Cells: v.row.Cells}
}

const maxStrangers = 20

func (t *Tally) count(v verdict) {
	switch v.outcome {
	case AlreadyHere:
		t.AlreadyHere++
	case Bad:
		t.Bad++
	case Made:
		t.Made++
		if v.imp.Kind == Claims && v.text(v.layout.state) == "" {
			t.Stateless++
		}
		if v.imp.Kind == Claims && v.name() == "" {
			t.Nameless++
		}
		for _, name := range v.strangers {
			if len(t.Strangers) < maxStrangers && !slices.Contains(t.Strangers, name) {
				t.Strangers = append(t.Strangers, name)
			}
		}
	}
}

// batch deals with the first entries, inside a write, until batchTime is up and the write is awaited.
// Earlier holds the receipts of a rehearsal, which the store does not.
func (m *Module) batch(ctx context.Context, entries []*entry, earlier map[string]Receipt, awaited func() bool) (verdicts []verdict, err error) {
	if err := m.Store.TakeTurn(ctx); err != nil {
		return nil, err
	}
	ctx, began := ports.WithImport(ctx), time.Now()
	known := map[string]Receipt{}
	for group := range slices.Chunk(entries, lookAhead) {
		keys := make([]string, len(group))
		for i, e := range group {
			keys[i] = e.key
			if receipt, ok := earlier[e.key]; ok {
				known[e.key] = receipt
			}
		}
		stored, err := m.Store.Receipts(ctx, keys)
		if err != nil {
			return nil, err
		}
		for _, receipt := range stored {
			known[receipt.RowKey] = receipt
		}
		for _, e := range group {
			v, err := m.admit(ctx, e, known)
			if err != nil {
				return nil, fmt.Errorf("row %d: %w", e.row.Number, err)
			}
			if v.outcome == Made {
				known[e.key] = v.receipt
			}
			verdicts = append(verdicts, v)
			if took := time.Since(began); took > longestBatch || (took > batchTime && awaited()) {
				return verdicts, nil
			}
		}
	}
	return verdicts, nil
}

const changesNothing = "An import changes no record that is here"

// admit makes an entry's record, unless it is here already.
func (m *Module) admit(ctx context.Context, e *entry, known map[string]Receipt) (verdict, error) {
	here := verdict{entry: e, outcome: AlreadyHere}
	bad := func(problems ...Problem) (verdict, error) {
		return verdict{entry: e, outcome: Bad, problems: problems}, nil
	}
	if e.recordID != "" {
		if exists, err := m.Store.Exists(ctx, e.imp.Kind, e.recordID); exists || err != nil {
			return here, err
		}
	}
	if len(e.problems) > 0 {
		return bad(e.problems...)
	}
	if receipt, ok := known[e.key]; ok && receipt.Digest == e.digest {
		return here, nil
	} else if ok {
		return bad(e.clash(receipt))
	}

	call := e.call
	contact, same, err := m.namesake(ctx, e)
	switch l := e.layout; {
	case err != nil:
		return verdict{}, err
	case same && e.imp.Kind == Contacts:
		return here, nil
	case contact != "" && e.imp.Kind == Contacts && e.recordID == "":
		return bad(Problem{Message: "A contact with this name, and this email or phone, is here with other details. " + changesNothing + ": edit the contact instead"})
	case same:
		input := maps.Clone(e.input)
		maps.DeleteFunc(input, func(name string, _ json.RawMessage) bool {
			return slices.Contains([]string{l.first, l.middle, l.last, l.company, l.email, l.phone}, name)
		})
		input["policyholder_contact_id"] = op.Quote(contact)
		call = e.prepare(input)
	}
	made, err := call.Invoke(ctx, core.Party{})
	if core.IsFault(err) {
		return verdict{}, err
	} else if err != nil {
		return bad(e.blame(core.AsError(err))...)
	}
	return verdict{entry: e, outcome: Made, receipt: Receipt{
		RowKey: e.key, Digest: e.digest, ImportID: e.imp.ID, Line: e.row.Number, RecordID: gjson.GetBytes(made, "id").Str,
	}}, nil
}

// clash reports a row that is about a known record but says something else, rather than drop what it says.
func (e *entry) clash(with Receipt) Problem {
	other := "a row that was imported before"
	if with.ImportID == e.imp.ID {
		other = fmt.Sprint("row ", with.Line)
	}
	if number := e.values["file_number"]; number.text != "" && e.recordID == "" {
		return Problem{number.from.heading, fmt.Sprintf("%q is also on %s, which has other details. %s: edit the claim, or give this row another number",
			number.text, other, changesNothing)}
	}
	return Problem{Message: fmt.Sprintf("The row is for the same %s as %s, but has other details. %s: edit that instead",
		strings.TrimSuffix(string(e.imp.Kind), "s"), other, changesNothing)}
}

// namesake finds a contact who is surely the row's person. Same means that the row adds nothing to what is known of them.
func (m *Module) namesake(ctx context.Context, e *entry) (id string, same bool, err error) {
	l := e.layout
	keys := ports.KeysOf(e.text(l.first), e.text(l.last), e.text(l.email), e.text(l.phone))
	if e.imp.Kind == Leads || keys.NameKey == "" || keys.EmailKey+keys.PhoneKey == "" || !core.Can(ctx, core.AreaContacts, core.Read) {
		return "", false, nil
	}
	contacts, err := m.Store.Namesakes(ctx, keys)
	if err == nil && len(contacts) == 0 && e.imp.Kind == Contacts && keys.EmailKey != "" && keys.PhoneKey != "" {
		keys.EmailKey = "" // the row may be the first to give one
		contacts, err = m.Store.Namesakes(ctx, keys)
	}
	for _, c := range contacts {
		held := map[string]string{l.first: c.FirstName, l.middle: c.MiddleName, l.company: c.Company, l.email: c.Email}
		if e.imp.Kind == Contacts {
			maps.Copy(held, map[string]string{l.line1: c.AddressLine1, l.line2: c.AddressLine2, l.city: c.City, l.state: c.State, l.zip: c.PostalCode, l.note: c.Notes})
		}
		id, same = c.ID, e.text(l.phone) == "" || core.PhoneDigits(e.text(l.phone)) == core.PhoneDigits(c.Phone)
		for input, text := range held {
			same = same && (e.text(input) == "" || core.MatchKey(e.text(input)) == core.MatchKey(text))
		}
		if same {
			break
		}
	}
	return id, same, err
}
