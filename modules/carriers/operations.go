package carriers

import (
	"cmp"
	"context"
	"slices"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// carrier is an insurer as one firm sees it. It has no times or counts, which would tell of claims.
type carrier struct {
	ID          string   `json:"id"`
	Name        string   `json:"name"`
	FormerNames []string `json:"former_names,omitempty"`
	NAICCode    string   `json:"naic_code"`
	Florida     bool     `json:"florida"`
	ports.ClaimsDesk
	Notes string `json:"notes"`
	// Saved is the firm's own part of the details above.
	Saved ports.ClaimsDesk `json:"saved_by_firm,omitzero"`
	// RecordID and RecordVersion identify the firm's own record, where it has one.
	RecordID      string `json:"record_id,omitempty"`
	RecordVersion int64  `json:"record_version,omitempty"`

	match hit // in a search
}

func (e *entry) view(own Own) carrier {
	c := carrier{
		ID: e.names[0].key, Name: e.names[0].spelling, NAICCode: e.naic, Florida: e.florida,
		ClaimsDesk: over(own.ClaimsDesk, e.desk), Notes: own.Notes, Saved: own.ClaimsDesk, RecordID: own.ID, RecordVersion: own.Version,
	}
	for _, former := range e.names[1:] {
		c.FormerNames = append(c.FormerNames, former.spelling)
	}
	return c
}

// owned returns the firm's entries by carrier, and those carriers that the directory lacks.
func (m *Module) owned(ctx context.Context) (rows map[*entry][]Own, unlisted []*entry, err error) {
	all, err := m.Store.All(ctx)
	rows = map[*entry][]Own{}
	for _, own := range all {
		e, listed := m.Directory.find(own.Name)
		if rows[e] = append(rows[e], own); !listed {
			unlisted = append(unlisted, e)
		}
	}
	return rows, unlisted, err
}

var searchCarriers = op.Spec{
	Name: "search_carriers", Title: "Search carriers",
	Description: "Finds insurers, Florida's first, with any known claims desk details. Use the name as carrier_name.",
	Kind:        op.Read, Areas: op.In(core.AreaCarriers), Audience: op.Tool, Route: op.Get("/carriers"),
	Model: model,
}

type searchInput struct {
	Query string `json:"query" doc:"Any part of a present or former name, or an NAIC code."`
	searchPage
}

// searchPage is core.PageQuery with this search's own limit.
type searchPage struct {
	Filters    core.Filters `json:"filters" doc:"field_predicate: value; see get_model_schema."`
	Sort       core.Sort    `json:"sort" doc:"field or -field."`
	Limit      int          `json:"limit" is:"min=1,max=25,default=10"`
	PageNumber int          `json:"page" is:"min=1,max=9999" doc:"From 1; adds total."`
	Cursor     string       `json:"cursor" is:"max=4000" doc:"A next_ or prev_cursor."`
}

func (m *Module) search(ctx context.Context, in searchInput) (core.Page[carrier], error) {
	rows, unlisted, err := m.owned(ctx)
	if err != nil {
		return core.Page[carrier]{}, err
	}
	var found []carrier
	for _, h := range matches(slices.Concat(m.Directory.entries, unlisted), in.Query) {
		c := h.view(h.choose(rows[h.entry]))
		c.match = h
		found = append(found, c)
	}
	query := core.PageQuery{Filters: in.Filters, Sort: in.Sort, Limit: in.Limit, PageNumber: in.PageNumber, Cursor: in.Cursor}
	page, err := readers.Page(ctx, query, searchCarriers.Name, byCloseness, found)
	if len(in.Sort) == 0 { // an exact match is never crowded off the first page, but it is not shown above Florida's
		slices.SortStableFunc(page.Data, func(a, b carrier) int { return core.BooleanValue(b.Florida).Compare(core.BooleanValue(a.Florida)) })
	}
	return page, err
}

type hit struct {
	*entry
	closeness closeness
}

// matches returns loose matches only when there are no closer ones.
func matches(entries []*entry, text string) []hit {
	q := newQuery(text)
	var hits []hit
	closest := unrelated
	for _, e := range entries {
		h := hit{entry: e}
		for _, n := range e.names {
			h.closeness = max(h.closeness, q.match(n))
		}
		if text != "" && text == e.naic {
			h.closeness = exactly
		}
		if h.closeness > unrelated {
			hits, closest = append(hits, h), max(closest, h.closeness)
		}
	}
	if closest > loosely {
		hits = slices.DeleteFunc(hits, func(h hit) bool { return h.closeness == loosely })
	}
	return hits
}

var listFirmCarriers = op.Spec{
	Name: "list_firm_carriers", Title: "List the firm's own carriers",
	Description: "Carriers that the firm has saved details for, or has used though the directory lacks them, by name.",
	Kind:        op.Read, Areas: op.In(core.AreaCarriers), Audience: op.Bots, Route: op.Get("/carriers/own"),
	Model: model,
}

func (m *Module) listOwn(ctx context.Context, in core.ShortQuery) (core.Page[carrier], error) {
	rows, _, err := m.owned(ctx)
	if err != nil {
		return core.Page[carrier]{}, err
	}
	var own []carrier
	for e := range rows {
		own = append(own, e.view(e.choose(rows[e])))
	}
	return readers.Page(ctx, core.PageQuery(in), listFirmCarriers.Name, byKey, own)
}

var saveCarrierContact = op.Spec{
	Name: "save_carrier_contact", Title: "Save a carrier's claims desk",
	Description: "Saves a carrier's general claims desk, not one adjuster's, over the directory's details. Null clears a field.",
	Kind:        op.Write, Areas: op.In(core.AreaCarriers), Audience: op.Tool, Route: op.Post("/carriers"), Overwrites: true,
}

type saveInput struct {
	Name string `json:"carrier_name" is:"required" doc:"As search_carriers spells it."`
	contact
}

type contact struct {
	Phone          core.Optional[string] `json:"claims_phone" is:"nullable,max=100"`
	Email          core.Optional[string] `json:"claims_email" is:"nullable,email,max=320"`
	Fax            core.Optional[string] `json:"claims_fax" is:"nullable,max=100"`
	MailingAddress core.Optional[string] `json:"claims_mailing_address" is:"nullable,max=500" doc:"On one line."`
	Notes          core.Optional[string] `json:"notes" is:"nullable,multiline,max=5000" doc:"For the firm's staff."`
}

func (m *Module) save(ctx context.Context, in saveInput) (carrier, error) {
	if in.contact == (contact{}) {
		return carrier{}, core.Invalidf("claims_phone", "or claims_email, claims_fax, claims_mailing_address or notes is required")
	}
	e, _ := m.Directory.find(in.Name)
	own, err := m.own(ctx, e)
	if err != nil {
		return carrier{}, err
	}
	if own, err = m.Store.Ensure(ctx, cmp.Or(own.NameKey, e.names[0].key), e.names[0].spelling); err != nil {
		return carrier{}, err
	}
	in.Phone.Apply(&own.ClaimsPhone)
	in.Email.Apply(&own.ClaimsEmail)
	in.Fax.Apply(&own.ClaimsFax)
	in.MailingAddress.Apply(&own.ClaimsMailingAddress)
	in.Notes.Apply(&own.Notes)
	if err := m.Store.Update(ctx, &own); err != nil {
		return carrier{}, err
	}
	e, _ = m.Directory.find(own.Name) // as the firm first spelled it
	return e.view(own), nil
}
