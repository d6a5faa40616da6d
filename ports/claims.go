package ports

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/claimdesk/claimdesk/core"
)

// Stage is where a claim stands.
type Stage string

// The stages, in the order that a claim passes through them.
const (
	Intake           Stage = "intake"
	Documenting      Stage = "documents"
	CarrierContacted Stage = "carrier_contacted"
	Inspecting       Stage = "inspection"
	Estimating       Stage = "estimate"
	Negotiation      Stage = "negotiation"
	Settlement       Stage = "settlement"
	Closed           Stage = "closed"
	Canceled         Stage = "canceled"
)

// OpenStages lists, in order, the stages of a claim that is being worked.
var OpenStages = []Stage{Intake, Documenting, CarrierContacted, Inspecting, Estimating, Negotiation, Settlement}

// Values implements core.Enum.
func (Stage) Values() []string {
	return core.Names(append(slices.Clone(OpenStages), Closed, Canceled)...)
}

// Open reports whether a claim in this stage is being worked.
func (s Stage) Open() bool { return s != Closed && s != Canceled }

// Phase groups stages.
func (s Stage) Phase() string {
	switch s {
	case Intake, Documenting:
		return "intake"
	case CarrierContacted, Inspecting, Estimating:
		return "investigation"
	case Negotiation, Settlement:
		return "resolution"
	default:
		return "closed"
	}
}

// PolicyType picks the rules that govern a claim.
type PolicyType string

// NFIP is a federal flood policy.
const (
	Residential PolicyType = "residential"
	Commercial  PolicyType = "commercial"
	NFIP        PolicyType = "nfip"
)

// Values implements core.Enum.
func (PolicyType) Values() []string { return core.Names(Residential, Commercial, NFIP) }

// Claim is one loss that the firm represents.
type Claim struct {
	core.Record
	Number string `json:"claim_number" gorm:"column:claim_number"`
	// Imported claims were opened in another system.
	Imported bool `json:"-" audit:"-"`
	// FileNumber is what an imported claim was called in the firm's last system.
	FileNumber string `json:"file_number,omitempty"`
	Status     Stage  `json:"status"`

	Loss       Loss       `json:"loss" gorm:"embedded;embeddedPrefix:loss_"`
	Property   Address    `json:"property" gorm:"embedded;embeddedPrefix:loss_"`
	Policy     Policy     `json:"policy" gorm:"embedded;embeddedPrefix:policy_"`
	Contract   Contract   `json:"contract" gorm:"embedded"`
	Milestones Milestones `json:"milestones" gorm:"embedded"`

	CarrierName        string  `json:"-"`
	CarrierClaimNumber string  `json:"-"`
	PolicyholderID     *string `json:"-"`
	PolicyholderName   string  `json:"-"`
	AssigneeID         *string `json:"-"`
	AssigneeName       string  `json:"-" gorm:"->"`
	TeamID             *string `json:"-"`
	TeamName           string  `json:"-" gorm:"->"`

	ReachedSettlement bool       `json:"-"`
	ClosedAt          *time.Time `json:"closed_at"`
	// ClosedFrom is the stage that a closed claim was in, and returns to if reopened.
	ClosedFrom  Stage  `json:"closed_from,omitempty"`
	CloseReason string `json:"close_reason,omitempty"`
	// StatusNote is what was said with the last change of stage.
	StatusNote string `json:"status_note,omitempty"`

	// Index sets these: the place in a list by name, the search text, and the keys that find duplicates.
	NameOrder       *string `json:"-" audit:"-"`
	SearchText      string  `json:"-" audit:"-"`
	SearchLacks     int64   `json:"-" audit:"-"`
	AddressKey      string  `json:"-" audit:"-"`
	CarrierClaimKey string  `json:"-" audit:"-"`
	PolicyKey       string  `json:"-" audit:"-"`
}

// Index derives what the claim is listed and found by. The policyholder may be nil.
func (c *Claim) Index(policyholder *Contact) {
	var phone string
	if c.PolicyholderID, c.PolicyholderName = nil, ""; policyholder != nil {
		c.PolicyholderID, c.PolicyholderName, phone = &policyholder.ID, policyholder.Name(), core.PhoneDigits(policyholder.Phone)
	}
	c.NameOrder = nil
	if folded := core.Fold(c.PolicyholderName); folded != "" {
		c.NameOrder = new(core.SortedPart(folded))
	}
	c.SearchText = core.SearchText(c.Number, c.FileNumber, c.CarrierClaimNumber, c.PolicyholderName, c.Property.OneLine(), c.Policy.Number, phone)
	c.SearchLacks = core.Lacks(c.SearchText)
	c.AddressKey = c.Property.Key()
	c.CarrierClaimKey = strings.TrimLeft(core.MatchKey(c.CarrierClaimNumber), "0")
	c.PolicyKey = strings.TrimLeft(core.MatchKey(c.Policy.Number), "0")
}

// Loss is what happened.
type Loss struct {
	Type                 string     `json:"type"`
	Date                 *core.Date `json:"date"`
	Description          string     `json:"description"`
	ClientReportedFacts  string     `json:"client_reported_facts"`
	HowLossHappened      string     `json:"how_loss_happened" gorm:"column:how_it_happened"`
	AdjusterObservations string     `json:"adjuster_observations"`
	// Catastrophe is set when the state's regulator has declared the event one.
	Catastrophe bool `json:"catastrophe"`
}

// Prose is all that people have written about the loss.
func (l Loss) Prose() string {
	return core.JoinWords("\n", l.Description, l.ClientReportedFacts, l.HowLossHappened, l.AdjusterObservations)
}

// Policy is the insurance that the claim is made under.
type Policy struct {
	Number string `json:"number"`
	// Type is empty when nobody has said; such a policy counts as residential.
	Type           PolicyType `json:"type"`
	EffectiveDate  *core.Date `json:"effective_date"`
	ExpirationDate *core.Date `json:"expiration_date"`
	// Deductible and Limit, the dwelling's, are kept as written on the policy.
	Deductible           string      `json:"deductible"`
	DeductibleAmount     *core.Money `json:"deductible_amount" audit:"-"` // figured when the claim is saved
	Limit                string      `json:"limit"`
	OtherStructuresLimit *core.Money `json:"other_structures_limit,omitempty"`
	ContentsLimit        *core.Money `json:"contents_limit,omitempty"`
	LivingExpensesLimit  *core.Money `json:"living_expenses_limit,omitempty"`
}

// DwellingLimit reads Limit as an amount. It is nil if that is not one.
func (p Policy) DwellingLimit() *core.Money {
	if limit, err := core.ParseMoney(p.Limit); err == nil && limit > 0 {
		return &limit
	}
	return nil
}

// Contract is the client's agreement with the firm.
type Contract struct {
	FeePercent *core.Percent `json:"pa_fee_percent" gorm:"column:pa_fee_percent"`
	// Emergency is nil when it is not known which box was ticked.
	Emergency *bool        `json:"emergency" gorm:"column:contract_emergency"`
	SignedAt  *core.Moment `json:"signed_at" gorm:"column:contract_signed_at"`
	// LivingExpensesAgreement is the separate agreement that lets a fee be charged on living expenses.
	LivingExpensesAgreement bool `json:"living_expenses_agreement"`
}

// Milestones are the days on which legal clocks start or stop. Replies hold only those that are known.
type Milestones struct {
	ContractDeliveredAt   *core.Date `json:"contract_delivered_at,omitempty"`
	CarrierNotifiedAt     *core.Date `json:"carrier_notified_at,omitempty"`
	CarrierAcknowledgedAt *core.Date `json:"carrier_acknowledged_at,omitempty"`
	ProofOfLossReceivedAt *core.Date `json:"proof_of_loss_received_at,omitempty"`
	AllItemsReceivedAt    *core.Date `json:"all_items_received_at,omitempty"`
	ClaimAcceptedAt       *core.Date `json:"claim_accepted_at,omitempty"`
	ClaimDeniedAt         *core.Date `json:"claim_denied_at,omitempty"`
	SettlementAgreedAt    *core.Date `json:"settlement_agreed_at,omitempty"`
	// SupplementalNotices are in order, and each has clocks of its own.
	SupplementalNotices []core.Date `json:"supplemental_notice_dates,omitempty" gorm:"serializer:json"`
}

// ClaimView is a claim as callers see it, with the records that it points to.
type ClaimView struct {
	Claim
	Phase        string       `json:"phase"`
	URL          string       `json:"url"`
	Policyholder *Contact     `json:"policyholder"`
	Carrier      ClaimCarrier `json:"carrier"`
	Assignee     *core.Ref    `json:"assignee"`
	Team         *core.Ref    `json:"team"`
}

// ClaimCarrier is the insurer on a claim, and how to reach its claims desk.
type ClaimCarrier struct {
	Name        string `json:"name"`
	ClaimNumber string `json:"claim_number"`
	ClaimsDesk
}

// ClaimRef is embedded in the input of an operation on one claim.
type ClaimRef struct {
	Claim string `json:"claim" is:"required,max=100" doc:"Id or CC- number."`
}

// OnClaim is embedded in every record that hangs on a claim. A claim's number
// never changes, so it is kept on the record.
type OnClaim struct {
	ClaimID     string `json:"claim_id" audit:"-"`
	ClaimNumber string `json:"claim_number" audit:"-"`
}

// On returns the link from a new record to the claim.
func On(claim Claim) OnClaim { return OnClaim{ClaimID: claim.ID, ClaimNumber: claim.Number} }

// OwningClaim gives the store the claim of any record that embeds OnClaim.
func (o *OnClaim) OwningClaim() string { return o.ClaimID }

// ClaimLookup finds claims. It depends on nothing but the store, so any module can use it.
type ClaimLookup interface {
	// Find returns a claim in the caller's reach, by id or number. In a write it
	// also locks the claim, so call it before reading what hangs on the claim.
	Find(ctx context.Context, idOrNumber string) (Claim, error)
	// Locate is a cheaper Find, for when nothing depends on what the claim says. It takes no lock.
	Locate(ctx context.Context, idOrNumber string) (OnClaim, error)
}

// AnyClaim is embedded in the input of a list that can be narrowed to a claim.
type AnyClaim struct {
	Claim string `json:"claim" is:"max=100" doc:"Only this claim: id or number."`
}

// ClaimID returns "" when no claim is named.
func (a AnyClaim) ClaimID(ctx context.Context, claims ClaimLookup) (string, error) {
	if a.Claim == "" {
		return "", nil
	}
	claim, err := claims.Locate(ctx, a.Claim)
	return claim.ClaimID, err
}

// ClaimViewer puts a claim as callers see it. The policyholder may be nil.
type ClaimViewer interface {
	View(ctx context.Context, claim Claim, policyholder *Contact) (ClaimView, error)
}

// ClaimWatcher is a module that keeps something in step with claims.
type ClaimWatcher interface {
	// ClaimChanged runs in the transaction that changed the claim. Before is nil for a new one.
	ClaimChanged(ctx context.Context, before *Claim, after Claim) error
}

// Claims is the workflow: it changes a claim and tells every watcher.
type Claims interface {
	ClaimLookup
	// Open makes a claim at intake.
	Open(ctx context.Context, claim NewClaim) (ClaimView, error)
	// Duplicates returns the other claims in reach that are probably the same loss.
	Duplicates(ctx context.Context, claim ClaimView) ([]Duplicate, error)
	// Save stores changes to a claim that Find returned.
	Save(ctx context.Context, before, after Claim) (ClaimView, error)
}

// NewClaim is what another module, such as leads, can open a claim with.
type NewClaim struct {
	PolicyholderID string
	Loss           Loss
	Property       Address
	AssigneeID     string
	// TeamID may be left out by a caller who reaches all teams, or only one.
	TeamID string
}

// Duplicate is an existing record that a new one closely matches.
type Duplicate struct {
	ID          string `json:"id"`
	ClaimNumber string `json:"claim_number,omitempty"`
	Label       string `json:"label"`
	Reason      string `json:"reason"`
}
