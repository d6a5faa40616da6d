package ports

import "github.com/claimdesk/claimdesk/core"

// Payee is who gets part of a check.
type Payee string

// PayFirm is the adjusting firm itself.
const (
	PayClient     Payee = "client"
	PayFirm       Payee = "pa_firm"
	PayMortgagee  Payee = "mortgagee"
	PayContractor Payee = "contractor"
	PayAttorney   Payee = "attorney"
	PayOther      Payee = "other"
)

// Values implements core.Enum.
func (Payee) Values() []string {
	return core.Names(PayClient, PayFirm, PayMortgagee, PayContractor, PayAttorney, PayOther)
}

// Allocation is one payee's part of a check.
type Allocation struct {
	PayeeType Payee      `json:"payee_type" is:"required"`
	Amount    core.Money `json:"amount" is:"required"`
	PayeeName string     `json:"payee_name,omitempty"`
	Memo      string     `json:"memo,omitempty" is:"max=500"`
}

// Coverage is the part of the policy that money is paid under.
type Coverage string

// Coverages A to D, and what a settlement adds for the client's lawyer.
const (
	Dwelling        Coverage = "dwelling"
	OtherStructures Coverage = "other_structures"
	Contents        Coverage = "contents"
	LivingExpenses  Coverage = "living_expenses"
	AttorneyFees    Coverage = "attorney_fees"
)

// Values implements core.Enum.
func (Coverage) Values() []string {
	return core.Names(Dwelling, OtherStructures, Contents, LivingExpenses, AttorneyFees)
}

// PaymentKind is which instalment of a coverage's money a line is.
type PaymentKind string

// Depreciation is the holdback, paid once repairs are made.
const (
	PaidACV          PaymentKind = "actual_cash_value"
	PaidDepreciation PaymentKind = "depreciation"
	PaidSupplement   PaymentKind = "supplement"
)

// Values implements core.Enum.
func (PaymentKind) Values() []string { return core.Names(PaidACV, PaidDepreciation, PaidSupplement) }

// CoverageLine is what part of a check pays for.
type CoverageLine struct {
	Coverage      Coverage    `json:"coverage" is:"required"`
	Amount        core.Money  `json:"amount" is:"required,positive"`
	Kind          PaymentKind `json:"kind,omitempty"`
	PromisedAt    *core.Date  `json:"promised_at,omitempty" is:"past" doc:"When the carrier agreed in writing to pay it."`
	LimitPromised bool        `json:"limit_promised,omitempty" doc:"That promise was of the coverage's whole limit."`
}

// Endorsement is how far a check is on its way to the bank.
type Endorsement string

// The steps, in order.
const (
	EndorsementPending   Endorsement = "pending"
	EndorsementRequested Endorsement = "requested"
	Endorsed             Endorsement = "endorsed"
	Deposited            Endorsement = "deposited"
)

// Values implements core.Enum.
func (Endorsement) Values() []string {
	return core.Names(EndorsementPending, EndorsementRequested, Endorsed, Deposited)
}

// EndorsementRequest is the last time that a payee was asked to sign a check.
type EndorsementRequest struct {
	From string     `json:"from"`
	Date core.Date  `json:"date"`
	By   core.Party `json:"by"`
}

// Timing places a check against the contract.
type Timing string

// The timing is unknown while the check or the contract lacks its date.
const (
	BeforeContract Timing = "before_contract"
	AfterContract  Timing = "after_contract"
	TimingUnknown  Timing = "unknown"
)

// Check is a payment from the carrier. It is voided, never deleted.
type Check struct {
	core.Record
	OnClaim
	Number      string         `json:"check_number" gorm:"column:check_number"`
	NumberKey   string         `json:"-" audit:"-"`
	Date        *core.Date     `json:"check_date" gorm:"column:check_date"`
	Label       string         `json:"label"`
	Total       core.Money     `json:"total_amount" gorm:"column:total_amount"`
	Allocations []Allocation   `json:"allocations" gorm:"serializer:json"`
	Lines       []CoverageLine `json:"coverage_lines" gorm:"column:coverage_lines;serializer:json"`
	// BeforePAContract is nil unless someone said; Timing has the answer.
	BeforePAContract *bool   `json:"before_pa_contract" gorm:"column:before_pa_contract"`
	DocumentID       *string `json:"document_id"`

	Endorsement         Endorsement          `json:"endorsement_status" gorm:"column:endorsement_status"`
	EndorsementRequests []EndorsementRequest `json:"endorsement_requests" gorm:"serializer:json"`
	// DepositedAt is unknown for a check that was recorded as deposited already.
	DepositedAt *core.Date `json:"deposited_at"`

	Author core.Party `json:"author" gorm:"serializer:json"`
	// Corrected is the latest correction. The audit trail has them all, with the old values.
	Corrected *Act `json:"corrected" gorm:"serializer:json"`
	Voided    *Act `json:"voided" gorm:"serializer:json"`

	// The rest is figured on reading. LinesAssumed says that nobody gave the lines.
	LinesAssumed bool       `json:"lines_assumed" gorm:"-"`
	Timing       Timing     `json:"timing" gorm:"-"`
	FeeEarned    core.Money `json:"fee_earned" gorm:"-"`
}
