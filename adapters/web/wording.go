package web

import (
	"cmp"
	"regexp"
	"strings"
)

var acronyms = strings.NewReplacer(
	" pa firm ", " the firm ", " pa ", " PA ", " mcp ", " MCP ", " http ", " HTTP ", " nfip ", " NFIP ", " url ", " URL ", " w9 ", " W-9 ", " api ", " API ", " cli ", " CLI ",
	" acv ", " ACV ", " co insured ", " co-insured ",
)

// words turns a name or a choice into a label: "carrier_contacted" is "Carrier contacted".
func words(value any) string {
	s := strings.TrimSpace(acronyms.Replace(" " + strings.ReplaceAll(text(value), "_", " ") + " "))
	if s == "" {
		return ""
	}
	letters := []rune(s)
	return strings.ToUpper(string(letters[0])) + string(letters[1:])
}

var labelSuffix = regexp.MustCompile(`(_user_id|_ids?|_at)$`)

func labelOf(name string) string {
	if label, ok := commonLabels[name]; ok {
		return label
	}
	return words(labelSuffix.ReplaceAllString(name, ""))
}

var commonLabels = map[string]string{
	"assigned_to_team_id": "Team", "team_ids": "Teams", "address_line1": "Street", "address_line2": "Apartment or unit",
	"loss_address_line1": "Street", "loss_address_line2": "Apartment or unit", "loss_city": "City", "loss_state": "State",
	"postal_code": "ZIP code", "loss_postal_code": "ZIP code", "pa_fee_percent": "Fee %", "carrier_name": "Carrier",
	"policyholder_first_name": "First name", "policyholder_middle_name": "Middle name", "policyholder_last_name": "Last name",
	"policyholder_email": "Email", "policyholder_phone": "Phone", "policy_limit": "Dwelling limit",
	"to_address": "To", "side": "Whose", "loss_type": "Peril", "state_of_loss": "State", "inspection_type": "Kind", "endorsement_status": "Endorsement",
}

var moneyTerms = strings.NewReplacer(
	"pa_fee_percent", "fee percentage", "pa_firm", "the firm", "contract_signed_at", "contract date", "contract_emergency", "the contract's emergency box",
	"Give check_date", "Give the check's date", "Set confirm_same_amount if", "Confirm that", "total_amount", "the check's amount",
	"before_pa_contract is true", "It is marked as from before the contract", "before_pa_contract is false", "It is marked as from after the contract",
	"before_pa_contract", "its timing", "allocations give", "The shares give", "allocations add", "The shares add", "policy_limit", "the dwelling limit", "carrier_notified_at", "the date of notice",
)

var (
	fieldName = regexp.MustCompile(`(^|\s)[a-z]+(_[a-z0-9]+)+\b`)
	// whatToCall is advice for a bot. A person is given a link instead.
	whatToCall = regexp.MustCompile(`: set [\w, ]+ with [a-z]+(_[a-z]+)+`)
)

// plainly puts the field names in a message, which are written for programs, into words.
func plainly(message string) string {
	message = moneyTerms.Replace(whatToCall.ReplaceAllString(message, ""))
	return fieldName.ReplaceAllStringFunc(message, func(name string) string { return strings.ReplaceAll(name, "_", " ") })
}

var irregular = map[string]string{
	"set": "set", "reset": "reset", "put": "put", "read": "read", "send": "sent", "resend": "resent", "make": "made", "take": "took", "give": "gave", "keep": "kept",
	"run": "ran", "undo": "undid", "write": "wrote", "withdraw": "withdrew", "cancel": "canceled", "log": "logged",
	"sweep": "swept", "catch": "caught", "embed": "embedded",
}

var finalY = regexp.MustCompile(`([^aeiou])y$`)

// inThePast turns an operation's title into what was done: "Add a note" is "added a note".
func inThePast(title string) string {
	verb, rest, _ := strings.Cut(title, " ")
	verb = strings.ToLower(verb)
	if second, after, _ := strings.Cut(strings.TrimPrefix(rest, "or "), " "); strings.HasPrefix(rest, "or ") {
		rest = "or " + inThePast(second+" "+after)
	}
	return strings.TrimSpace(cmp.Or(irregular[verb], strings.TrimSuffix(finalY.ReplaceAllString(verb, "${1}i"), "e")+"ed") + " " + rest)
}
