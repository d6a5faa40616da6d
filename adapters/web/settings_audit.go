package web

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"uuid"

	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/firms"
	"github.com/claimdesk/claimdesk/ports"
)

func init() { show("/settings/audit", "settings_audit", auditTrail) }

type auditTrailView struct {
	auditPage
	People      []option
	NoSuchClaim bool
}

func auditTrail(r *request) (v auditTrailView) {
	openSettings(r, "Audit trail")
	v.People = auditPeople(r, everyBot(r))
	v.auditPage = readAudit(r, v.People, args{"actor_id": r.Query("who"), "claim": r.Query("q"), "cursor": r.Query("cursor"), "limit": "40"})
	if v.NoSuchClaim = core.Is(r.err, core.NotFound); v.NoSuchClaim {
		r.err = nil
	}
	return v
}

// auditPeople is everyone who may be in the trail, disabled or not.
func auditPeople(r *request, bots []firms.Bot) (people []option) {
	for _, member := range r.read[core.Page[core.Ref]]("list_members", nil).Data {
		people = append(people, option{member.ID, member.Name})
	}
	for _, bot := range bots {
		people = append(people, option{bot.ID, bot.Name + " (bot)"})
	}
	return people
}

type auditPage struct {
	Entries    []auditRow
	NextCursor *string
}

// auditRow is an entry in words.
type auditRow struct {
	ports.AuditEntry
	Title, Through string
	Records        []auditRecord
	// Brief entries are shown unfolded.
	Brief bool
}

type auditRecord struct {
	Heading string
	Updated bool
	Fields  []auditField
}

type auditField struct {
	Label, Old, New string
	// Hidden marks a change whose values are secret, or are only ids.
	Hidden bool
}

var auditSurfaces = map[core.Via]string{
	core.ViaMCP: "over MCP", core.ViaAPI: "over the API", core.ViaWeb: "in the app", core.ViaCLI: "from the command line",
	core.ViaPlugin: "through a plugin", core.ViaJob: "automatically",
}

func readAudit(r *request, people []option, filter args) (page auditPage) {
	entries := r.read[core.Page[ports.AuditEntry]]("list_audit_entries", filter)
	r.nameClaims(entries.Data, func(entry ports.AuditEntry) string { return text(entry.ClaimID) })
	names := slices.Concat(people, r.Teams())
	for _, entry := range entries.Data {
		row := auditRow{AuditEntry: entry, Title: words(r.tell(entry).Headline), Through: auditSurfaces[entry.Via]}
		if entry.Plugin != "" {
			row.Through = "through the " + entry.Plugin + " plugin"
		}
		lines := 0
		for _, change := range entry.Changes {
			record := r.auditRecord(names, change)
			row.Records, lines = append(row.Records, record), lines+1+len(record.Fields)
		}
		// A policyholder's contact is not on any one claim, so its part of a change is an entry of its own.
		if entry.ClaimID == nil && strings.Contains(row.Title, "the claim") {
			row.Title = row.Records[0].Heading + " for a claim"
		}
		row.Brief = entry.Via != core.ViaJob && lines <= 4 && len(row.Records) == 1 && row.Records[0].Updated
		page.Entries = append(page.Entries, row)
	}
	page.NextCursor = entries.NextCursor
	return page
}

var auditLabels = map[string]string{"key_hash": "Key", "password_hash": "Password", "sealed_secret": "Secret"}

func (r *request) auditRecord(names []option, change ports.Change) auditRecord {
	name := strings.TrimSuffix(labelFor(names, change.EntityID), " (bot)")
	record := auditRecord{Heading: core.JoinWords(" ", words(change.Entity), name, actionWords[change.Action]), Updated: change.Action == ports.Updated}
	for _, changed := range auditByKey(change.Fields) {
		field := auditField{
			Label: cmp.Or(auditLabels[changed.Field], labelOf(changed.Field)),
			Old:   r.auditValue(names, changed.Field, changed.Old), New: r.auditValue(names, changed.Field, changed.New),
		}
		if field.Hidden = field.Old == field.New; record.Updated || !field.Hidden {
			record.Fields = append(record.Fields, field)
		}
	}
	return record
}

// auditByKey splits a changed object, such as a bot's access, into the keys that differ.
func auditByKey(fields []ports.FieldChange) (split []ports.FieldChange) {
	for _, field := range fields {
		var before, after map[string]json.RawMessage
		if json.Unmarshal(field.Old, &before) != nil || json.Unmarshal(field.New, &after) != nil || len(before) == 0 || len(after) == 0 {
			split = append(split, field)
			continue
		}
		both := maps.Clone(before)
		maps.Copy(both, after)
		for _, key := range slices.Sorted(maps.Keys(both)) {
			if !bytes.Equal(before[key], after[key]) {
				split = append(split, ports.FieldChange{Field: field.Field + "_" + key, Old: before[key], New: after[key]})
			}
		}
	}
	return split
}

// auditValue says what the timeline would, and what it leaves out: lists, objects, and the names of bots and disabled members.
func (r *request) auditValue(names []option, field string, raw json.RawMessage) string {
	value := gjson.ParseBytes(raw)
	switch {
	case value.Get("id").Exists() && value.Get("name").Exists():
		return value.Get("name").Str
	case value.IsArray() || value.IsObject():
		var parts []string
		for key, item := range value.ForEach {
			if part := r.auditValue(names, cmp.Or(key.Str, field), json.RawMessage(item.Raw)); part != "" {
				parts = append(parts, core.JoinWords(": ", words(key.Str), part))
			}
		}
		return strings.Join(parts, ", ")
	case new(uuid.UUID).UnmarshalText([]byte(value.Str)) == nil:
		return labelFor(names, value.Str)
	case field == "preset" || field == "letter" || field == "subscription":
		return words(value.Str)
	}
	described, _ := r.describe(ports.FieldChange{Field: field, New: raw})
	return described.New
}
