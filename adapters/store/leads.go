package store

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/leads"
)

// Every read of leadTable goes through leadsInReach.
var leadTable = table[leads.Lead]{
	name: "leads", noun: "lead", reach: wholeFirm, area: core.AreaLeads,
	derived: nameOf("members", "leads", "assignee_id", "assignee_name"),
}

// Leads implements leads.Store.
type Leads struct{}

// leadsInReach adds to the filters that a converted lead's claim must be in the caller's teams.
func leadsInReach(ctx context.Context, filters ...filter) ([]filter, error) {
	h, err := readHandle(ctx)
	if err != nil || h.call.Scope.Unlimited() {
		return filters, err
	}
	claim := h.scoped(claimTable.name, claimTable.reach, where("claims.id = leads.claim_id")).Select("1")
	return append(filters, where("(leads.claim_id IS NULL OR EXISTS (?))", claim)), nil
}

func (Leads) Get(ctx context.Context, id string) (leads.Lead, error) {
	filters, err := leadsInReach(ctx)
	if err != nil {
		return leads.Lead{}, err
	}
	return leadTable.get(ctx, id, filters...)
}

func (Leads) Search(ctx context.Context, f leads.Filter) (core.Page[leads.Lead], error) {
	filters, err := leadsInReach(ctx, inStatus(leadTable.name, f.Status))
	if err != nil {
		return core.Page[leads.Lead]{}, err
	}
	if f.AssigneeID != "" {
		filters = append(filters, where("leads.assignee_id = ?", f.AssigneeID))
	}
	if f.FollowUpBy != nil {
		filters = append(filters, where("follow_up_at <= ?", *f.FollowUpBy))
	}
	return leadTable.page(ctx, listing{page: f.PageQuery, order: changedFirst, search: f.Query}, filters...)
}

func (Leads) SharingKeys(ctx context.Context, l leads.Lead) ([]leads.Lead, error) {
	found, err := leadTable.sharing(ctx, l.ID, "TRUE", key{"email_key", []string{l.EmailKey}}, key{"phone_key", []string{l.PhoneKey}},
		key{"name_key", []string{l.NameKey}}, key{"address_key", []string{l.AddressKey}})
	if err != nil || len(found) == 0 || core.CallOf(ctx).Scope.Unlimited() {
		return found, err
	}
	ids := make([]string, len(found))
	for i, other := range found {
		ids[i] = other.ID
	}
	filters, err := leadsInReach(ctx, where("leads.id IN ?", ids), orderBy("leads.id DESC"))
	if err != nil {
		return nil, err
	}
	return leadTable.list(ctx, filters...)
}

func (Leads) Insert(ctx context.Context, lead *leads.Lead) error { return leadTable.insert(ctx, lead) }
func (Leads) Update(ctx context.Context, lead *leads.Lead) error { return leadTable.update(ctx, lead) }
