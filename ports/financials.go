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
