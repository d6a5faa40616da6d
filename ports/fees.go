package ports

import "github.com/claimdesk/claimdesk/core"

// Fee is the firm's fee on a claim, with its working, and how far it has been billed.
type Fee struct {
	// Percent is the contract's, and AppliedPercent the lesser of that and Cap.
	Percent        *core.Percent `json:"percent"`
	AppliedPercent *core.Percent `json:"applied_percent"`
	// Cap is nil when none applies or the state is unchecked. CapRule says which.
	Cap      *core.Percent `json:"cap"`
	CapRule  string        `json:"cap_rule"`
	Citation string        `json:"citation"`
	// CapAmount is the most that the law allows for fee and costs together.
	CapAmount *core.Money `json:"cap_amount"`

	Eligible core.Money `json:"eligible"`
	Earned   core.Money `json:"earned"`
	// Billable is Earned and the client's costs.
	Billable    core.Money `json:"billable"`
	Invoiced    core.Money `json:"invoiced"`
	Collected   core.Money `json:"collected"`
	WrittenOff  core.Money `json:"written_off"`
	Outstanding core.Money `json:"outstanding"`
	// Unbilled is billable, but neither invoiced nor allocated to the firm from a check.
	Unbilled core.Money `json:"unbilled"`
	// Overbilled was invoiced or taken, and is no longer billable.
	Overbilled core.Money `json:"overbilled"`

	// WholeClaim says that the contract's percent also covers money paid before it.
	WholeClaim bool          `json:"whole_claim"`
	Exception  *CapException `json:"exception"`
	// ToConfirm lists why a person must confirm the fee before it is invoiced.
	ToConfirm []string  `json:"to_confirm"`
	Notes     []string  `json:"notes"`
	Working   []FeeLine `json:"working"`
}

// FeeLine is what one coverage line of one check earned, and why.
type FeeLine struct {
	CheckID     string       `json:"check_id"`
	CheckNumber string       `json:"check_number"`
	Coverage    Coverage     `json:"coverage"`
	Amount      core.Money   `json:"amount"`
	Counted     bool         `json:"counted"`
	Percent     core.Percent `json:"percent"`
	Fee         core.Money   `json:"fee"`
	// Reason is empty for money that simply earns the applied percent.
	Reason   string `json:"reason,omitempty"`
	Citation string `json:"citation,omitempty"`
}

// CapGrounds is why a cap does not apply.
type CapGrounds string

// The first two are Florida's, and the last Texas's.
const (
	CommercialPolicy   CapGrounds = "commercial_policy"
	AfterEmergencyYear CapGrounds = "after_emergency_year"
	Outside72HourRule  CapGrounds = "outside_72_hour_rule"
)

// Values implements core.Enum.
func (CapGrounds) Values() []string {
	return core.Names(CommercialPolicy, AfterEmergencyYear, Outside72HourRule)
}

// CapException is a person's finding that a cap does not apply.
type CapException struct {
	Grounds CapGrounds `json:"grounds"`
	Act
}
