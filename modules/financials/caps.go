package financials

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// limit is a legal cap on the percent. With no percent, the rule says why there is none.
type limit struct {
	percent        *core.Percent
	rule, citation string
}

func capAt(percent core.Percent, citation, rule string) limit {
	return limit{percent: new(percent * core.OnePercent), rule: rule, citation: citation}
}

// law is what a state allows on one claim.
type law struct {
	general limit
	// special returns a lower cap on some part of the money. It may be nil.
	special func(part) (limit, bool)
	// ceiling bounds fee and costs together. With earlierMoney it is measured on
	// checks from before the contract too.
	ceiling      *core.Percent
	earlierMoney bool
	citations    map[exclusion]string
	notes        []string
}

// stateOfGrounds keeps an exception from outliving a change of state.
var stateOfGrounds = map[ports.CapGrounds]string{
	ports.CommercialPolicy: "FL", ports.AfterEmergencyYear: "FL", ports.Outside72HourRule: "TX",
}

func lawOf(t terms, grounds ports.CapGrounds, parts []part) law {
	switch t.state {
	case "FL":
		return florida(t, grounds, parts)
	case "TX":
		return texas(t, grounds, parts)
	case "LA":
		return law{general: capAt(0, "La. R.S. 22:1703(A)", "Louisiana voids a contract for a percentage fee, so none is earned.")}
	case "":
		return law{general: limit{rule: "Legal cap unchecked: the claim has no loss_state."}}
	}
	return law{general: limit{rule: "Legal cap unchecked: Claimdesk has no fee rules for " + core.StateName(t.state) + "."}}
}

const floridaCaps = "Fla. Stat. § 626.854"

func florida(t terms, grounds ports.CapGrounds, parts []part) law {
	if grounds == ports.CommercialPolicy {
		return law{general: limit{
			rule: "No cap: a person recorded that the policy is commercial, and Florida caps only residential claims.", citation: floridaCaps + "(19)",
		}}
	}
	l := law{general: floridaGeneral(t.emergency, grounds), citations: map[exclusion]string{
		paidBefore: floridaCaps + "(11)(b)4", attorneyFees: floridaCaps + "(11)(b)", livingExpenses: floridaCaps + "(11)(d)",
	}}
	l.ceiling = l.general.percent
	if t.commercial {
		l.notes = append(l.notes, "The policy is marked commercial. Florida's caps apply until a person records an exception.")
	}

	window := floridaWindow(t)
	early := map[ports.Coverage]bool{}
	for _, each := range insured {
		switch limitPaidBy(window, each.coverage, t.limits[each.coverage], parts) {
		case yes:
			early[each.coverage] = true
		case maybe:
			l.notes = append(l.notes, fmt.Sprintf("The 1%% cap on %s is unchecked: it needs %s and the dates of the contract and checks.",
				strings.ReplaceAll(string(each.coverage), "_", " "), each.field))
		case no:
		}
	}
	l.special = func(p part) (limit, bool) {
		// The dates decide here, so that no flag on a check can lift the cap.
		if day := p.committed(); p.timing == ports.BeforeContract || (day != nil && t.signed != nil && day.Before(*t.signed)) {
			return capAt(0, floridaCaps+"(11)(b)4", "Paid, or promised in writing, before the contract."), true
		}
		if early[p.Coverage] {
			return capAt(1, floridaCaps+"(11)(b)3", "This coverage's limit was paid, or promised in writing, within 14 days of the loss or 10 of the contract."), true
		}
		return limit{}, false
	}
	return l
}

func floridaGeneral(emergency *bool, grounds ports.CapGrounds) limit {
	switch {
	case grounds == ports.AfterEmergencyYear:
		return capAt(20, floridaCaps+"(11)(b)1-2", "20%: a person recorded that the claim was made over a year after the emergency was declared.")
	case emergency == nil:
		return capAt(10, floridaCaps+"(11)(b)1", "10%, because it is not known whether the contract is Emergency or Non-Emergency. Set contract_emergency.")
	case *emergency:
		return capAt(10, floridaCaps+"(11)(b)1", "10% on a claim from a declared emergency.")
	}
	return capAt(20, floridaCaps+"(11)(b)2", "20% on a Non-Emergency claim.")
}

// floridaWindow is the last day of the 1% rule. With no date of loss it is the latest that it could be.
func floridaWindow(t terms) *core.Date {
	if t.signed == nil {
		return nil
	}
	afterLoss, afterSigning := cmp.Or(t.loss, t.signed).AddDays(14), t.signed.AddDays(10)
	if afterLoss.After(afterSigning) {
		return &afterLoss
	}
	return &afterSigning
}

const texasCaps = "Tex. Ins. Code § 4102.104"

func texas(t terms, grounds ports.CapGrounds, parts []part) law {
	l := law{general: capAt(10, texasCaps+"(a)", "10% of the settlement."), earlierMoney: true}
	l.ceiling = l.general.percent
	if grounds == ports.Outside72HourRule {
		return l
	}
	// Only dates are known, so 72 hours is taken to the end of the third day. A loss is reported no sooner than it happens.
	var window *core.Date
	if reported := cmp.Or(t.notified, t.loss); reported != nil {
		window = new(reported.AddDays(3))
	}
	dwelling := t.limits[ports.Dwelling]
	answer := limitPaidBy(window, ports.Dwelling, dwelling, parts)
	switch {
	case answer == yes:
		l.general = capAt(0, texasCaps+"(b)", "No percentage fee: the policy limit was paid, or promised in writing, within three days of the report of the loss.")
	case answer == maybe, t.notified == nil && dwelling != nil && limitPaidBy(nil, ports.Dwelling, dwelling, parts) == maybe:
		l.notes = append(l.notes, "The 72-hour rule is unchecked: it needs policy_limit, carrier_notified_at and the dates of the checks.")
	}
	return l
}

type verdict int

const (
	no verdict = iota
	maybe
	yes
)

// limitPaidBy says whether a coverage's limit was paid or promised by a day. The day and the limit may be unknown.
func limitPaidBy(last *core.Date, coverage ports.Coverage, policyLimit *core.Money, parts []part) verdict {
	var inTime, undated core.Money
	for _, p := range parts {
		switch day := p.committed(); {
		case p.Coverage != coverage:
		case day == nil || last == nil:
			undated += p.Amount
		case p.LimitPromised && !p.PromisedAt.After(*last):
			return yes
		case !day.After(*last):
			inTime += p.Amount
		}
	}
	switch {
	case inTime+undated == 0:
		return no
	case policyLimit == nil || *policyLimit == 0:
		return maybe
	case inTime >= *policyLimit:
		return yes
	case inTime+undated >= *policyLimit:
		return maybe
	}
	return no
}
