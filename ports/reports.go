package ports

import (
	"context"
	"time"

	"github.com/claimdesk/claimdesk/core"
)

// Among picks the claims that a short list is about. Empty fields pick every claim.
type Among struct {
	ClaimID, AssigneeID, TeamID string
	Limit                       int
}

// AboutClaim names a row's claim. It is empty in a list that is about one claim.
type AboutClaim struct {
	ClaimID     string `json:"claim_id,omitempty"`
	ClaimNumber string `json:"claim_number,omitempty"`
}

// DueDate is a deadline or a key date, in short.
type DueDate struct {
	ID string `json:"id"`
	// Type tells deadlines from key dates where a list has both.
	Type    string    `json:"type,omitempty"`
	Title   string    `json:"title"`
	DueAt   time.Time `json:"due_at"`
	DueDate core.Date `json:"due_date"`
	Status  string    `json:"status"`
	Kind    string    `json:"kind"`
	Rule    string    `json:"rule,omitempty"`
	OwedBy  string    `json:"owed_by,omitempty"`
	Flag    string    `json:"flag,omitempty"`
	AboutClaim
	PolicyholderName string `json:"policyholder_name,omitempty"`
	AssigneeName     string `json:"assignee_name,omitempty"`
}

// Agenda is what is overdue and what is coming, across claims.
type Agenda struct {
	Overdue, Deadlines, KeyDates []DueDate
	MoreOverdue, MoreComing      bool
}

// Outlook is what is still open in one claim's calendar, soonest first.
type Outlook struct {
	Deadlines, KeyDates         []DueDate
	MoreDeadlines, MoreKeyDates bool
	// WaitingOn names the claim's fields that rules still need.
	WaitingOn []string
	// Notice is set when no state's rules cover the claim.
	Notice string
}

// Calendar gives short views of deadlines and key dates.
type Calendar interface {
	Agenda(ctx context.Context, days int, among Among) (Agenda, error)
	// Outlook reads less for a caller who has the claim's payments. They may be nil.
	Outlook(ctx context.Context, claim Claim, paid *Payments, deadlines, keyDates int) (Outlook, error)
}

// DueTask is a task that is open or in progress, in short.
type DueTask struct {
	ID           string     `json:"id"`
	Title        string     `json:"title"`
	Status       string     `json:"status"`
	DueAt        *time.Time `json:"due_at"`
	AssigneeName string     `json:"assignee_name,omitempty"`
	AboutClaim
}

// TaskList lists tasks that are open or in progress, the longest overdue first.
type TaskList interface {
	// DueBy takes Among.AssigneeID to be the task's own assignee.
	DueBy(ctx context.Context, last time.Time, among Among) (tasks []DueTask, more bool, err error)
	Unresolved(ctx context.Context, claimID string, limit int) ([]DueTask, error)
}

// WaitingRequest is a request that nobody has decided, in short.
type WaitingRequest struct {
	ID          string      `json:"id"`
	Kind        RequestKind `json:"kind"`
	Summary     string      `json:"summary"`
	RequestedBy string      `json:"requested_by"`
	CreatedAt   time.Time   `json:"created_at"`
	URL         string      `json:"url" gorm:"-"`
	AboutClaim
}

// RequestQueue lists the undecided requests that the caller may see, the longest waiting first.
type RequestQueue interface {
	Waiting(ctx context.Context, among Among) ([]WaitingRequest, error)
}

// StuckClaim is an open claim on which nobody has done anything lately.
type StuckClaim struct {
	Claim
	LastActivity time.Time
}

// StuckClaims lists them, the longest quiet first.
type StuckClaims interface {
	Stuck(ctx context.Context, among Among) (claims []StuckClaim, more bool, err error)
}

// NextStep is where an open claim goes from its stage, and what it needs first.
type NextStep struct {
	Stage   Stage              `json:"stage"`
	Missing []core.Requirement `json:"missing"`
}

// Checklists tells what holds a claim back.
type Checklists interface {
	// NextStep is nil for a closed claim. A caller who has the claim's standing saves it being read again.
	NextStep(ctx context.Context, claim Claim, money *Standing) (*NextStep, error)
}

// MoneyInShort is a claim's totals, without the records and working behind them.
type MoneyInShort struct {
	Estimates EstimateGap  `json:"estimates"`
	Payments  Payments     `json:"payments"`
	Fee       FeeInShort   `json:"fee"`
	Costs     core.Money   `json:"costs"`
	Margin    core.Money   `json:"margin"`
	LastOffer *OfferFigure `json:"last_offer"`
	// Checks are those that are not void, the latest first.
	Checks []CheckInShort `json:"checks"`

	Standing Standing `json:"-"`
}

// EstimateGap sets the two sides' current replacement costs against each other.
type EstimateGap struct {
	PA      *core.Money `json:"pa"`
	Carrier *core.Money `json:"carrier"`
	Gap     *core.Money `json:"gap"`
}

// FeeInShort is some of Fee.
type FeeInShort struct {
	Percent        *core.Percent `json:"percent"`
	AppliedPercent *core.Percent `json:"applied_percent"`
	Cap            *core.Percent `json:"cap"`
	CapRule        string        `json:"cap_rule"`
	Earned         core.Money    `json:"earned"`
	Invoiced       core.Money    `json:"invoiced"`
	Collected      core.Money    `json:"collected"`
	Outstanding    core.Money    `json:"outstanding"`
	// Notes include whatever a person has to confirm.
	Notes []string `json:"notes,omitempty"`
}

// OfferFigure is a demand, offer or award.
type OfferFigure struct {
	Kind   string     `json:"kind"`
	Amount core.Money `json:"amount"`
	Date   core.Date  `json:"date"`
}

// CheckInShort is some of Check.
type CheckInShort struct {
	ID          string      `json:"id"`
	Number      string      `json:"check_number"`
	Date        *core.Date  `json:"check_date"`
	Total       core.Money  `json:"total_amount"`
	Endorsement Endorsement `json:"endorsement_status"`
}

// Totals sums up a claim's money.
type Totals interface {
	InShort(ctx context.Context, claim Claim) (MoneyInShort, error)
}

// ClaimReader gives a claim as get_claim does.
type ClaimReader interface {
	Read(ctx context.Context, idOrNumber string) (ClaimView, error)
}
