package claims

import (
	"context"
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// details are the fields that both create_claim and update_claim take.
type details struct {
	LossType    core.Optional[string] `json:"loss_type" is:"max=100" doc:"The peril: wind, hail, water, fire, flood…"`
	Description core.Optional[string] `json:"description" is:"multiline,max=5000"`

	PolicyholderContactID string `json:"policyholder_contact_id" doc:"An existing contact. Other policyholder_ fields edit it, or make one."`
	policyholderDetails

	AddressLine1 core.Optional[string]    `json:"loss_address_line1" doc:"Of the damaged property."`
	AddressLine2 core.Optional[string]    `json:"loss_address_line2"`
	City         core.Optional[string]    `json:"loss_city" is:"max=100"`
	State        core.Optional[string]    `json:"loss_state" is:"state,max=50" doc:"Such as FL. Picks the deadlines and fee cap."`
	PostalCode   core.Optional[string]    `json:"loss_postal_code" is:"max=20"`
	DateOfLoss   core.Optional[core.Date] `json:"date_of_loss" is:"past"`
	Catastrophe  core.Optional[bool]      `json:"catastrophe" doc:"Texas: the regulator declared one."`

	CarrierName        core.Optional[string] `json:"carrier_name" doc:"As search_carriers spells it."`
	CarrierClaimNumber core.Optional[string] `json:"carrier_claim_number" is:"max=100"`

	PolicyNumber         core.Optional[string]           `json:"policy_number" is:"max=100"`
	PolicyType           core.Optional[ports.PolicyType] `json:"policy_type" doc:"Default residential; nfip is federal flood."`
	EffectiveDate        core.Optional[core.Date]        `json:"policy_effective_date"`
	ExpirationDate       core.Optional[core.Date]        `json:"policy_expiration_date"`
	Deductible           core.Optional[string]           `json:"deductible" is:"max=50" doc:"As the policy has it: 2% or $2,500."`
	PolicyLimit          core.Optional[string]           `json:"policy_limit" is:"max=50" doc:"Coverage A. In dollars."`
	OtherStructuresLimit core.Optional[core.Money]       `json:"other_structures_limit" doc:"Coverage B."`
	ContentsLimit        core.Optional[core.Money]       `json:"contents_limit" doc:"Coverage C."`
	LivingExpensesLimit  core.Optional[core.Money]       `json:"living_expenses_limit" doc:"Coverage D."`

	FeePercent              core.Optional[core.Percent] `json:"pa_fee_percent" is:"nullable" doc:"The contract's: 12.5 means 12.5%."`
	Emergency               core.Optional[bool]         `json:"contract_emergency" is:"nullable" doc:"The contract's box: true Emergency, false Non-Emergency. Omit if unsure."`
	SignedAt                core.Optional[core.Moment]  `json:"contract_signed_at" is:"past" doc:"Date, or ISO time if known."`
	LivingExpensesAgreement core.Optional[bool]         `json:"living_expenses_agreement" doc:"Client agreed separately to a fee on them."`

	milestones
}

type policyholderDetails struct {
	FirstName  core.Optional[string] `json:"policyholder_first_name" is:"max=100"`
	MiddleName core.Optional[string] `json:"policyholder_middle_name" is:"max=100"`
	LastName   core.Optional[string] `json:"policyholder_last_name" is:"max=100"`
	Email      core.Optional[string] `json:"policyholder_email" is:"email,max=320"`
	Phone      core.Optional[string] `json:"policyholder_phone" is:"max=40"`
}

// withoutBlanks takes each field that was sent empty as not sent.
func (p policyholderDetails) withoutBlanks() policyholderDetails {
	for _, field := range []*core.Optional[string]{&p.FirstName, &p.MiddleName, &p.LastName, &p.Email, &p.Phone} {
		if field.Null {
			*field = core.Optional[string]{}
		}
	}
	return p
}

type milestones struct {
	ContractDeliveredAt   core.Optional[core.Date]   `json:"contract_delivered_at" is:"past" doc:"Carrier got the contract."`
	CarrierNotifiedAt     core.Optional[core.Date]   `json:"carrier_notified_at" is:"past" doc:"Carrier got notice."`
	CarrierAcknowledgedAt core.Optional[core.Date]   `json:"carrier_acknowledged_at" is:"past"`
	ProofOfLossReceivedAt core.Optional[core.Date]   `json:"proof_of_loss_received_at" is:"past" doc:"By the carrier."`
	AllItemsReceivedAt    core.Optional[core.Date]   `json:"all_items_received_at" is:"past" doc:"Carrier had all that it asked for."`
	ClaimAcceptedAt       core.Optional[core.Date]   `json:"claim_accepted_at" is:"past"`
	ClaimDeniedAt         core.Optional[core.Date]   `json:"claim_denied_at" is:"past" doc:"In writing, whole or in part."`
	SettlementAgreedAt    core.Optional[core.Date]   `json:"settlement_agreed_at" is:"past"`
	SupplementalNotices   core.Optional[[]core.Date] `json:"supplemental_notice_dates" is:"past,max=20" doc:"Every one so far: replaces the list."`
}

// apply puts the details on a claim, and on its policyholder's contact, which it returns if there is one.
func (m *Module) apply(ctx context.Context, d details, c *ports.Claim) (_ *ports.Contact, err error) {
	d.applyPlain(c)
	if err := checkDates(*c); err != nil {
		return nil, err
	}
	if d.CarrierName.Given() {
		if c.CarrierName, err = m.Carriers.Use(ctx, c.CarrierName); err != nil {
			return nil, err
		}
	}
	return m.applyPolicyholder(ctx, d, c)
}

func (d details) applyPlain(c *ports.Claim) {
	d.LossType.Apply(&c.Loss.Type)
	d.Description.Apply(&c.Loss.Description)
	d.DateOfLoss.ApplyPtr(&c.Loss.Date)
	d.Catastrophe.Apply(&c.Loss.Catastrophe)
	d.AddressLine1.Apply(&c.Property.AddressLine1)
	d.AddressLine2.Apply(&c.Property.AddressLine2)
	d.City.Apply(&c.Property.City)
	d.State.Apply(&c.Property.State)
	d.PostalCode.Apply(&c.Property.PostalCode)
	d.CarrierName.Apply(&c.CarrierName)
	d.CarrierClaimNumber.Apply(&c.CarrierClaimNumber)

	d.PolicyNumber.Apply(&c.Policy.Number)
	d.PolicyType.Apply(&c.Policy.Type)
	d.EffectiveDate.ApplyPtr(&c.Policy.EffectiveDate)
	d.ExpirationDate.ApplyPtr(&c.Policy.ExpirationDate)
	d.Deductible.Apply(&c.Policy.Deductible)
	d.PolicyLimit.Apply(&c.Policy.Limit)
	d.OtherStructuresLimit.ApplyPtr(&c.Policy.OtherStructuresLimit)
	d.ContentsLimit.ApplyPtr(&c.Policy.ContentsLimit)
	d.LivingExpensesLimit.ApplyPtr(&c.Policy.LivingExpensesLimit)

	d.FeePercent.ApplyPtr(&c.Contract.FeePercent)
	d.Emergency.ApplyPtr(&c.Contract.Emergency)
	d.SignedAt.ApplyPtr(&c.Contract.SignedAt)
	d.LivingExpensesAgreement.Apply(&c.Contract.LivingExpensesAgreement)

	at := &c.Milestones
	d.ContractDeliveredAt.ApplyPtr(&at.ContractDeliveredAt)
	d.CarrierNotifiedAt.ApplyPtr(&at.CarrierNotifiedAt)
	d.CarrierAcknowledgedAt.ApplyPtr(&at.CarrierAcknowledgedAt)
	d.ProofOfLossReceivedAt.ApplyPtr(&at.ProofOfLossReceivedAt)
	d.AllItemsReceivedAt.ApplyPtr(&at.AllItemsReceivedAt)
	d.ClaimAcceptedAt.ApplyPtr(&at.ClaimAcceptedAt)
	d.ClaimDeniedAt.ApplyPtr(&at.ClaimDeniedAt)
	d.SettlementAgreedAt.ApplyPtr(&at.SettlementAgreedAt)
	if d.SupplementalNotices.Sent {
		at.SupplementalNotices = slices.Compact(slices.SortedFunc(slices.Values(d.SupplementalNotices.Value), core.Date.Sub))
	}
}

// checkDates refuses dates that cannot all be true, since legal clocks run from them.
func checkDates(c ports.Claim) error {
	var problems core.Problems
	notBefore := func(field string, date *core.Date, otherField string, other *core.Date) {
		if date != nil && other != nil && date.Before(*other) {
			problems.Addf(field, "(%s) cannot be before %s (%s)", date, otherField, other)
		}
	}
	notBefore("policy_expiration_date", c.Policy.ExpirationDate, "policy_effective_date", c.Policy.EffectiveDate)
	afterLoss := func(field string, date *core.Date) { notBefore(field, date, "date_of_loss", c.Loss.Date) }
	at := c.Milestones
	afterLoss("carrier_notified_at", at.CarrierNotifiedAt)
	afterLoss("carrier_acknowledged_at", at.CarrierAcknowledgedAt)
	afterLoss("proof_of_loss_received_at", at.ProofOfLossReceivedAt)
	afterLoss("all_items_received_at", at.AllItemsReceivedAt)
	afterLoss("claim_accepted_at", at.ClaimAcceptedAt)
	afterLoss("claim_denied_at", at.ClaimDeniedAt)
	afterLoss("settlement_agreed_at", at.SettlementAgreedAt)
	if len(at.SupplementalNotices) > 0 {
		afterLoss("supplemental_notice_dates", &at.SupplementalNotices[0])
	}
	return problems.Err()
}

func (m *Module) applyPolicyholder(ctx context.Context, d details, c *ports.Claim) (*ports.Contact, error) {
	if id := d.PolicyholderContactID; id != "" && (c.PolicyholderID == nil || *c.PolicyholderID != id) {
		reading, err := core.Within(ctx, core.AreaContacts, core.Read)
		if err != nil {
			return nil, err
		}
		if _, err := m.Contacts.Get(reading, id); core.Is(err, core.NotFound) {
			return nil, core.Invalidf("policyholder_contact_id", "must be the id of a contact, from search_contacts or create_contact")
		} else if err != nil {
			return nil, err
		}
		c.PolicyholderID = &id
	}
	contact, err := m.policyholder(ctx, *c)
	if err != nil || d.policyholderDetails == (policyholderDetails{}) {
		return contact, err
	}
	save := func(ctx context.Context, contact *ports.Contact) error { return m.Contacts.Save(ctx, contact, c.ID) }
	if contact == nil {
		contact, save = &ports.Contact{}, m.Contacts.Add
	}
	d.FirstName.Apply(&contact.FirstName)
	d.MiddleName.Apply(&contact.MiddleName)
	d.LastName.Apply(&contact.LastName)
	d.Email.Apply(&contact.Email)
	d.Phone.Apply(&contact.Phone)
	if contact.Name()+contact.Email+contact.Phone == "" {
		if contact.ID == "" {
			return nil, nil //nolint:nilnil // only empty fields were sent
		}
		return nil, core.Invalidf("policyholder_last_name", "cannot be emptied: the policyholder needs a name, email or phone")
	}
	if err := save(ctx, contact); err != nil {
		return nil, err
	}
	c.PolicyholderID = &contact.ID
	return contact, nil
}

// deductibleAmount reads a deductible as written: dollars, or a percent of the dwelling limit.
func deductibleAmount(policy ports.Policy) *core.Money {
	if strings.HasSuffix(policy.Deductible, "%") {
		if percent, err := core.ParsePercent(policy.Deductible); err == nil && policy.DwellingLimit() != nil {
			return new(percent.Of(*policy.DwellingLimit()))
		}
	} else if amount, err := core.ParseMoney(policy.Deductible); err == nil && amount >= 0 {
		return &amount
	}
	return nil
}
