package ports

import (
	"context"
	"time"

	"github.com/claimdesk/claimdesk/core"
)

// Financials keeps a claim's estimates, offers, checks, invoices, costs and fee.
type Financials interface {
	ClaimWatcher
	OpeningBooks
	Standing(ctx context.Context, claim Claim) (Standing, error)
	// Invoice returns one that is in the caller's reach, in any status.
	Invoice(ctx context.Context, id string) (Invoice, error)
	// ClosingStatement is the client's account. It leaves out drafts and whatever is void.
	ClosingStatement(ctx context.Context, claim Claim) (Statement, error)
}

// Standing is what stages and Closeout need to know of a claim's money.
type Standing struct {
	// Estimate identifies the current PA estimate and changes when it does. It is empty with none.
	Estimate string
	// Settlement identifies the accepted offer or award, or else the money
	// received after the contract, and changes when that does. It is empty with neither.
	Settlement string
	// MayBePaid is set when a fee is earned, or a check cannot be trusted to be from before the contract.
	MayBePaid bool

	UndepositedChecks int
	// UnpaidInvoices counts those that are neither paid, void nor written off.
	UnpaidInvoices int
	// DepreciationDue is recoverable depreciation that the carrier has yet to pay.
	DepreciationDue core.Money
	// Unbilled and Overbilled are as in Fee.
	Unbilled, Overbilled core.Money
}

// PaymentAnswers is what an approver may add to a payment request. Each field
// that is sent replaces the one of that name in record_payment's input.
type PaymentAnswers struct {
	CheckDate         *core.Date     `json:"check_date,omitempty" is:"past" doc:"For a payment: the date on the check, if the request lacks it."`
	BeforePAContract  *bool          `json:"before_pa_contract,omitempty" doc:"For a payment: whether the check came before the contract."`
	CoverageLines     []CoverageLine `json:"coverage_lines,omitempty" is:"max=20" doc:"For a payment: what the check pays for."`
	Allocations       []Allocation   `json:"allocations,omitempty" is:"max=20" doc:"For a payment: another split, if your answers change the fee."`
	ConfirmSameAmount bool           `json:"confirm_same_amount,omitempty" doc:"For a payment: this is not the check of the same amount that is already recorded."`
}

// Act is who did something to a money record, when and why.
type Act struct {
	By     core.Party `json:"by"`
	At     time.Time  `json:"at"`
	Reason string     `json:"reason,omitempty"`
}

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

// Bearer is who a cost falls on.
type Bearer string

// The client bears a cost only by agreeing to it in writing.
const (
	FirmBears   Bearer = "firm"
	ClientBears Bearer = "client"
)

// Values implements core.Enum.
func (Bearer) Values() []string { return core.Names(FirmBears, ClientBears) }

// Cost is money that the firm spent on a claim.
type Cost struct {
	core.Record
	OnClaim
	Date           core.Date  `json:"date"`
	Vendor         string     `json:"vendor"`
	Description    string     `json:"description"`
	Amount         core.Money `json:"amount"`
	BorneBy        Bearer     `json:"borne_by"`
	ClientAgreedAt *core.Date `json:"client_agreed_at"`
	DocumentID     *string    `json:"document_id"`
	Author         core.Party `json:"author" gorm:"serializer:json"`
	Voided         *Act       `json:"voided" gorm:"serializer:json"`
}

// InvoiceStatus is where an invoice stands.
type InvoiceStatus string

// All but draft and void follow from what has been paid and written off.
const (
	InvoiceDraft      InvoiceStatus = "draft"
	InvoiceSent       InvoiceStatus = "sent"
	InvoicePartPaid   InvoiceStatus = "part_paid"
	InvoicePaid       InvoiceStatus = "paid"
	InvoiceVoid       InvoiceStatus = "void"
	InvoiceWrittenOff InvoiceStatus = "written_off"
)

// Invoice bills the client. Once it is issued its number, dates, lines and total never change.
type Invoice struct {
	core.Record
	OnClaim
	Number   string        `json:"invoice_number" gorm:"column:invoice_number"`
	Status   InvoiceStatus `json:"status"`
	BillTo   string        `json:"bill_to"`
	IssuedAt *core.Date    `json:"issued_at"`
	DueDate  *core.Date    `json:"due_date"`
	Memo     string        `json:"memo"`
	Lines    []InvoiceLine `json:"lines" gorm:"serializer:json"`
	Total    core.Money    `json:"total"`

	// Paid is the Payments that are not void, and the firm's part of deposited checks.
	Paid       core.Money       `json:"paid"`
	Payments   []InvoicePayment `json:"payments" gorm:"serializer:json"`
	WrittenOff core.Money       `json:"written_off"`
	// Balance is what is still owed: nothing on a draft or a void invoice.
	Balance core.Money `json:"balance"`

	Author   core.Party `json:"author" gorm:"serializer:json"`
	WriteOff *Act       `json:"write_off" gorm:"serializer:json"`
	Voided   *Act       `json:"voided" gorm:"serializer:json"`
}

// InvoiceLine bills either fee or costs.
type InvoiceLine struct {
	Description string     `json:"description"`
	Amount      core.Money `json:"amount"`
	Costs       bool       `json:"costs"`
}

// InvoicePayment is money that the client paid the firm directly.
type InvoicePayment struct {
	ID        string     `json:"id"`
	Date      core.Date  `json:"date"`
	Amount    core.Money `json:"amount"`
	Reference string     `json:"reference"`
	Author    core.Party `json:"author"`
	Voided    *Act       `json:"voided"`
}

// Statement is a claim's money as the client may see it.
type Statement struct {
	Payments Payments `json:"payments"`
	Fee      Fee      `json:"fee"`
	// Costs is the sum of CostItems, and of ClientCosts and FirmCosts.
	Costs core.Money `json:"costs"`
	// ClientCosts are those that the client agreed to bear, as far as the cap leaves room for them.
	ClientCosts core.Money `json:"client_costs"`
	FirmCosts   core.Money `json:"firm_costs"`

	Checks    []Check   `json:"checks"`
	Invoices  []Invoice `json:"invoices"`
	CostItems []Cost    `json:"cost_items"`
}

// Payments sums up what the carrier has paid.
type Payments struct {
	// Settlement is the accepted offer's amount.
	Settlement *core.Money `json:"settlement"`
	// Received is the sum of the next three.
	Received           core.Money `json:"received"`
	PaidBeforeContract core.Money `json:"paid_before_contract"`
	PaidAfterContract  core.Money `json:"paid_after_contract"`
	PaidTimingUnknown  core.Money `json:"paid_timing_unknown"`
	// Depreciation is the holdback that has been paid, and DepreciationDue what the carrier's estimate still holds back.
	Depreciation    core.Money `json:"depreciation"`
	DepreciationDue core.Money `json:"depreciation_due"`
	AttorneyFees    core.Money `json:"attorney_fees"`
	// ClientNet is Received less the fee earned and the client's costs. Their attorney and lender are paid out of it.
	ClientNet core.Money `json:"client_net"`
}
