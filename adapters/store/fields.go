package store

import (
	"fmt"
	"strconv"
	"strings"

	"gorm.io/gorm"

	"github.com/claimdesk/claimdesk/core"
)

// computed holds, by table, the SQL of each model field that is not simply the
// column of its name. {t} is the table, {zone} the firm's time zone and {now} the time of the call.
var computed = map[string]map[string]string{
	"claims": {
		"date_of_loss": "{t}.loss_date", "catastrophe": "{t}.loss_catastrophe",
		"contract_signed_at":  "local_date({t}.contract_signed_at, {zone})",
		"assigned_to_user_id": "{t}.assignee_id", "assigned_to_team_id": "{t}.team_id",
		"assignee_name": named("members", "{t}.assignee_id"), "team_name": named("teams", "{t}.team_id"),
		"address": joined(", ", "{t}.loss_address_line1", "{t}.loss_address_line2", "{t}.loss_city", joined(" ", "{t}.loss_state", "{t}.loss_postal_code")),
	},
	"contacts": {"name": "COALESCE(NULLIF(" + joined(" ", "{t}.first_name", "{t}.middle_name", "{t}.last_name") + ", ''), {t}.company)"},
	"leads": {
		"name": joined(" ", "{t}.first_name", "{t}.last_name"), "assigned_to_user_id": "{t}.assignee_id", "assignee_name": named("members", "{t}.assignee_id"),
	},
	"tasks":       {"assignee_user_id": "{t}.assignee_id", "assignee_name": named("members", "{t}.assignee_id")},
	"inspections": {"pa_assigned_user_id": "{t}.attendee_id", "pa_assigned_user_name": named("members", "{t}.attendee_id")},
	"documents": {
		"pages": "{t}.reading_pages",
		// These are of a hit in a search.
		"document_id": "{t}.id", "page": "CAST(hit.number AS BIGINT)", "place": "hit.n",
	},
	"emails":   {"to": "{t}.to_address", "sent_by_kind": "{t}.sender_kind", "sent_by_id": "{t}.sender_id", "sent_by_name": "{t}.sender_name"},
	"outbox":   {"to": "{t}.to_address"},
	"requests": {"requested_by_kind": "{t}.requester_kind", "requested_by_id": "{t}.requester_id", "requested_by_name": "{t}.requester_name"},
	"deadlines": onClaim(map[string]string{
		"type": "CAST('deadline' AS TEXT)",
		"status": `CASE WHEN {t}.status NOT IN ('suggested', 'confirmed') OR {t}.due_at >= {now} THEN {t}.status
			WHEN {t}.kind = 'window' THEN 'expired' ELSE 'missed' END`,
	}),
	"key_dates": onClaim(map[string]string{
		"type": "CAST('key_date' AS TEXT)", "due_at": "{t}.scheduled_at", "due_date": "local_date({t}.scheduled_at, {zone})", "rule": "''", "owed_by": "''",
	}),
	"fee_accounts": onClaim(map[string]string{}),
	"fee_entries":  onClaim(map[string]string{}),
	"checks":       onClaim(map[string]string{}),
	"invoices":     onClaim(map[string]string{}),
	"costs":        onClaim(map[string]string{}),
}

func named(table, id string) string {
	return "(SELECT x.name FROM " + table + " x WHERE x.firm_id = {t}.firm_id AND x.id = " + id + ")"
}

// joined is core.JoinWords.
func joined(separator string, parts ...string) string {
	for i, part := range parts {
		parts[i] = fmt.Sprintf("COALESCE('%s' || NULLIF(%s, ''), '')", separator, part)
	}
	return fmt.Sprintf("substr(%s, %d)", strings.Join(parts, " || "), len(separator)+1)
}

// onClaim adds ports.ClaimFields.
func onClaim(fields map[string]string) map[string]string {
	for name, column := range map[string]string{
		"claim_status": "oc.status", "policyholder_name": "oc.policyholder_name", "carrier_name": "oc.carrier_name",
		"loss_type": "oc.loss_type", "loss_state": "oc.loss_state", "date_of_loss": "oc.loss_date",
		"assigned_to_user_id": "oc.assignee_id", "assigned_to_team_id": "oc.team_id",
		"assignee_name": named("members", "oc.assignee_id"), "team_name": named("teams", "oc.team_id"),
	} {
		fields[name] = "(SELECT " + column + " FROM claims oc WHERE oc.firm_id = {t}.firm_id AND oc.id = {t}.claim_id)"
	}
	return fields
}

// columns writes the SQL for a table's model fields. Names come from declarations, and never from a caller.
type columns struct {
	table string
	call  *core.Call
}

func columnsIn(q *gorm.DB, table string) columns {
	return columns{table, core.CallOf(q.Statement.Context)}
}

func (c columns) zone() string {
	return "'" + strings.ReplaceAll(c.call.Actor.Firm.Zone.String(), "'", "''") + "'"
}

// stored is the field as replies show it.
func (c columns) stored(field core.ModelField) string {
	sql, special := computed[c.table][field.Name]
	if !special {
		return c.table + "." + field.Name
	}
	return strings.NewReplacer("{t}", c.table, "{zone}", c.zone(), "{now}", c.call.Now.Format("'2006-01-02 15:04:05.999999-07:00'")).Replace(sql)
}

// compared is the field as a core.Value has it: folded, and NULL when empty.
func (c columns) compared(field core.ModelField) string {
	switch sql := c.stored(field); {
	case field.Folds():
		return bytewise("NULLIF(fold(" + sql + "), '')")
	case field.Type == core.ChoiceType && field.Optional:
		return "NULLIF(" + sql + ", '')"
	default:
		return sql
	}
}

// ordered is the field as a core.Place has it.
func (c columns) ordered(field core.ModelField) string {
	if key, found := c.standIn(field); found {
		return key.name
	}
	switch sql := c.compared(field); {
	case field.Folds():
		return fmt.Sprintf("substr(%s, 1, %d)", sql, core.SortedLetters)
	case field.Type == core.ChoiceType:
		return bytewise(sql)
	default:
		return sql
	}
}

// bytewise makes PostgreSQL compare text as SQLite does, whatever its locale.
func bytewise(sql string) string { return "CAST(" + sql + " AS TEXTID)" }

// bound is a value as a parameter.
func bound(field core.ModelField, v core.Value) any {
	switch {
	case field.Type == core.TimeType:
		return v.Time()
	case field.Type == core.DateType:
		return v.Date()
	case field.Type == core.BooleanType:
		return v.Number != 0
	case field.Sums():
		return v.Number
	}
	return v.Text
}

// scanned reads a field's value from the text that either database's column scans into.
func scanned(field core.ModelField, text *string) (core.Value, error) {
	switch {
	case text == nil:
		return core.Value{}, nil
	case field.Type == core.TimeType:
		instant, err := parseTime(*text)
		return core.TimeValue(instant), err
	case field.Type == core.DateType:
		day, _, _ := strings.Cut(*text, "T")
		date, err := core.ParseDate(day)
		return core.DateValue(date), err
	case field.Type == core.BooleanType:
		yes, err := strconv.ParseBool(*text)
		return core.BooleanValue(yes), err
	case field.Sums():
		n, err := strconv.ParseInt(*text, 10, 64)
		return core.NumberValue(n), err
	}
	return core.TextValue(*text), nil
}
