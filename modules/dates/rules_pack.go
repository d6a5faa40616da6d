package dates

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// Debtor is who has to act by a deadline.
type Debtor string

// The three sides of a claim.
const (
	Firm    Debtor = "firm"
	Client  Debtor = "client"
	Carrier Debtor = "carrier"
)

// Values implements core.Enum.
func (Debtor) Values() []string { return core.Names(Firm, Client, Carrier) }

// UnmarshalYAML implements yaml.Unmarshaler.
func (d *Debtor) UnmarshalYAML(node *yaml.Node) error { return oneOf(node, d, d.Values()) }

// Kind is what it means for a deadline to pass.
type Kind string

const (
	// Duty is missed, but can still be done late.
	Duty Kind = "duty"
	// Bar ends a right of the client's. It cannot be met late, and outlives the claim's closing.
	Bar Kind = "bar"
	// Window is a right that need not be used. It expires quietly.
	Window Kind = "window"
)

// UnmarshalYAML implements yaml.Unmarshaler.
func (k *Kind) UnmarshalYAML(node *yaml.Node) error {
	return oneOf(node, k, core.Names(Duty, Bar, Window))
}

// pack is the rules of one state, or of one type of policy.
type pack struct {
	ID     string
	Name   string
	State  state
	Policy policy
	// Perils bring a policy's pack to a claim whose policy type is not known.
	Perils       perils
	Zones        []zone
	Holidays     map[string]holiday
	HolidaysMove bool `yaml:"holidays_move_off_weekends"`
	Rules        []rule

	calendar calendar
}

type rule struct {
	ID       string
	Title    string
	Citation string
	Note     string
	OwedBy   Debtor `yaml:"owed_by"`
	Kind     Kind
	Policies []policy

	Trigger          fact
	EachSupplemental bool `yaml:"each_supplemental"`
	Count            count
	DatedBy          fact `yaml:"dated_by"`
	Versions         []version
	Extension        *extension
	NotBefore        []bound `yaml:"not_before"`
	NotAfter         []bound `yaml:"not_after"`
	RollForward      bool    `yaml:"roll_forward"`

	MetBy        []fact `yaml:"met_by"`
	MetInAdvance bool   `yaml:"met_in_advance"`
}

// version is a rule's period from one date on. With no date it is the oldest.
type version struct {
	Since        *day
	Count        count
	Perils       perils
	ExceptPerils perils `yaml:"except_perils"`
}

type extension struct {
	Count count
	When  condition
}

// bound is a second clock, which a deadline may not fall before, or after.
type bound struct {
	Trigger fact
	Count   count
	When    condition
}

// perils are words to look for in a claim's loss type, which is free text.
type perils []string

func (p perils) match(lossType string) bool {
	return slices.ContainsFunc(p, func(word string) bool { return strings.Contains(strings.ToLower(lossType), strings.ToLower(word)) })
}

type state string

func (s *state) UnmarshalYAML(node *yaml.Node) error {
	code, ok := core.StateCode(node.Value)
	if !ok {
		return refuse(node, "a US state, such as GA")
	}
	*s = state(code)
	return nil
}

type policy ports.PolicyType

func (p *policy) UnmarshalYAML(node *yaml.Node) error {
	return oneOf(node, p, ports.PolicyType("").Values())
}

type zone struct{ *time.Location }

func (z *zone) UnmarshalYAML(node *yaml.Node) (err error) {
	if z.Location, err = time.LoadLocation(node.Value); err != nil || !strings.Contains(node.Value, "/") {
		return refuse(node, "a time zone, such as America/Chicago")
	}
	return nil
}

type day struct{ core.Date }

func (d *day) UnmarshalYAML(node *yaml.Node) error {
	if d.UnmarshalText([]byte(node.Value)) != nil {
		return refuse(node, "a date as YYYY-MM-DD")
	}
	return nil
}

func oneOf[T ~string](node *yaml.Node, into *T, values []string) error {
	if !slices.Contains(values, node.Value) {
		return refuse(node, "one of "+strings.Join(values, ", "))
	}
	*into = T(node.Value)
	return nil
}

// refuse leaves it to the decoder to name the line.
func refuse(node *yaml.Node, wanted string) error {
	return fmt.Errorf("%q must be %s", node.Value, wanted)
}
