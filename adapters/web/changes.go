package web

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// happening is an audit entry as an adjuster would tell it.
type happening struct {
	ports.AuditEntry
	Day, Headline, Icon string
	// Quote is text that somebody wrote, such as a note.
	Quote   string
	Details []detail
	// Also sums up what else changed with it.
	Also []string
}

type detail struct{ Label, Old, New string }

// telling is how one kind of record reads in the timeline: its icon, and the fields that say which one a new one is.
var telling = map[string]struct{ icon, fields string }{
	"claim":            {"claim", ""},
	"note":             {"file", ""},
	"task":             {"task", "title due_at"},
	"document":         {"file", "file_name document_type"},
	"deadline":         {"clock", "title due_at reason"},
	"key date":         {"calendar", "title scheduled_at"},
	"inspection":       {"calendar", "inspection_type scheduled_at"},
	"email":            {"mail", "to_address subject"},
	"approval request": {"inbox", "summary"},
	"check":            {"money", "total_amount amount check_number label"},
	"estimate":         {"money", "side replacement_cost"},
	"offer":            {"money", "kind amount note"},
	"invoice":          {"money", "invoice_number total"},
	"cost":             {"money", "vendor amount"},
	"checklist mark":   {"check", "item reason"},
	"contact":          {"person", ""},
	"party":            {"person", "role"},
}

const maxDetails = 8

var actionWords = map[ports.Action]string{ports.Created: "added", ports.Updated: "changed", ports.Removed: "removed"}

// implied are fields that change only along with another that says the same.
var implied = []string{"decided_at", "reached_settlement", "completed_at", "closed_from", "closed_at", "confirmed_hurricane_percent"}

var onThisClaim = strings.NewReplacer("a claim to a stage", "the claim", "a claim", "the claim")

// tell leads with the change that the operation was about, and counts the rest.
func (r *request) tell(entry ports.AuditEntry) happening {
	lead := max(0, slices.IndexFunc(entry.Changes, func(c ports.Change) bool {
		return strings.Contains(entry.Operation, strings.ReplaceAll(c.Entity, " ", "_")) && c.Entity != "claim"
	}))
	change := entry.Changes[lead]
	h := happening{AuditEntry: entry, Headline: words(entry.Operation), Icon: cmp.Or(telling[change.Entity].icon, "check")}
	if operation, err := r.site.Dispatcher.Catalogue().Find(entry.Operation); err == nil {
		h.Headline = operation.Title
	}
	h.Headline = onThisClaim.Replace(inThePast(h.Headline))
	h.Day = entry.CreatedAt.In(r.zone()).Format("Monday, January 2, 2006")
	for _, field := range change.Fields {
		wanted := change.Action == ports.Updated || slices.Contains(strings.Fields(telling[change.Entity].fields), field.Field)
		switch d, ok := r.describe(field); {
		case change.Entity == "note" && field.Field == "body":
			h.Quote = gjson.ParseBytes(field.New).Str
		case wanted && ok && !slices.Contains(implied, field.Field) && len(h.Details) < maxDetails:
			if change.Entity == "claim" && field.Field == "status" {
				d.Label = "Stage"
			}
			h.Details = append(h.Details, d)
		}
	}

	type kind struct{ entity, action string }
	counts, order := map[kind]int{}, []kind{}
	for _, other := range entry.Changes {
		if _, told := telling[other.Entity]; told && !sameRecord(other, change) && other.Entity != "party" && other.Entity != "claim" {
			key := kind{other.Entity, actionWords[other.Action]}
			if counts[key]++; counts[key] == 1 {
				order = append(order, key)
			}
		}
	}
	for _, key := range order {
		h.Also = append(h.Also, count(counts[key], key.entity)+" "+key.action)
	}
	return h
}

func sameRecord(a, b ports.Change) bool { return a.Entity == b.Entity && a.EntityID == b.EntityID }

var (
	inCents  = regexp.MustCompile(`^-?\d+\.\d\d$`)
	isChoice = regexp.MustCompile(`(^|_)(status|type|kind|side|role|item|from)$|close_reason`)
)

// choiceWords are the choices that the app's pages call by another name.
var choiceWords = map[string]string{
	"side pa": "Ours", "side carrier": "The carrier's", "item estimate_signoff": "Sign-off on the estimate", "item settlement_signoff": "Sign-off on the settlement",
}

// describe puts a field's change into words. It reports false for one that means nothing to a reader.
func (r *request) describe(field ports.FieldChange) (detail, bool) {
	say := func(raw []byte) string {
		value := gjson.ParseBytes(raw)
		if at, err := time.Parse(time.RFC3339, value.Str); err == nil {
			return r.When(at)
		}
		switch date, err := core.ParseDate(value.Str); {
		case err == nil:
			return day(date)
		case value.IsBool():
			return map[bool]string{true: "Yes", false: "No"}[value.Bool()]
		case strings.HasSuffix(field.Field, "percent") && value.Type == gjson.Number:
			return value.Raw + "%"
		case inCents.MatchString(value.Raw):
			amount, _ := core.ParseMoney(value.Raw) // it matched
			return amount.String()
		case strings.HasSuffix(field.Field, "_id"):
			return labelFor(slices.Concat(r.Members(), r.Teams()), value.Str)
		case isChoice.MatchString(field.Field):
			return cmp.Or(choiceWords[field.Field+" "+value.Str], words(value.Str))
		case value.Type == gjson.JSON:
			return ""
		}
		return value.String()
	}
	d := detail{Label: labelOf(field.Field), Old: say(field.Old), New: say(field.New)}
	return d, d.Old != d.New
}
