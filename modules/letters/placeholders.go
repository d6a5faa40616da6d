package letters

import (
	"slices"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// facts is all that a letter is written from. What is not known is zero.
type facts struct {
	now      time.Time
	firm     ports.Settings
	claim    ports.Claim
	client   ports.Contact
	adjuster ports.Member
	desk     ports.ClaimsDesk

	invoice   ports.Invoice
	statement ports.Statement
}

// placeholder is a value that a letter can show, and the input that supplies it.
type placeholder struct {
	name, label string
	source
	value func(facts) string
}

// source is an operation's input field. It is zero for a value that is always known.
type source struct {
	operation, field string
	who              core.Fixer
}

func claimField(field string) source { return source{"update_claim", field, core.Anyone} }
func firmField(field string) source  { return source{"update_firm_settings", field, core.Person} }

func (p *placeholder) token() string { return "{" + p.name + "}" }

func (p *placeholder) requirement() core.Requirement {
	return core.Requirement{Key: p.name, Label: p.label + " (" + p.field + ")", Who: p.who, Operation: p.operation}
}

const longDate = "January 2, 2006"

func dateText(date *core.Date) string {
	if date == nil {
		return ""
	}
	return date.Format(longDate)
}

// whole is empty unless the post could find the address.
func whole(a ports.Address) string {
	if a.AddressLine1 == "" || a.City == "" || a.State == "" {
		return ""
	}
	return a.OneLine()
}

var (
	firmName    = &placeholder{"firm_name", "The firm's name", firmField("name"), func(f facts) string { return f.firm.Name }}
	firmAddress = &placeholder{"firm_address", "The firm's address", firmField("address"), func(f facts) string { return f.firm.Address }}
	firmPhone   = &placeholder{"firm_phone", "The firm's phone", firmField("phone"), func(f facts) string { return f.firm.Phone }}
	firmLicense = &placeholder{"firm_license", "The firm's license", firmField("license_number"), func(f facts) string { return f.firm.LicenseNumber }}

	assignee      = source{"assign_claim", "assigned_to_user_id", core.Anyone}
	adjusterName  = &placeholder{"adjuster_name", "The adjuster", assignee, func(f facts) string { return f.adjuster.Name }}
	adjusterEmail = &placeholder{"adjuster_email", "The adjuster's email", assignee, func(f facts) string { return f.adjuster.Email }}

	clientName = &placeholder{
		"policyholder_name", "Insured", claimField("policyholder_first_name and policyholder_last_name"),
		func(f facts) string { return f.client.Name() },
	}
	clientAddress = &placeholder{
		"policyholder_address", "The insured's mailing address", source{"update_contact", "address_line1, city and state", core.Anyone},
		func(f facts) string { return whole(f.client.Address) },
	}

	claimNumber  = &placeholder{"claim_number", "Our file", source{}, func(f facts) string { return f.claim.Number }}
	policyNumber = &placeholder{"policy_number", "Policy number", claimField("policy_number"), func(f facts) string { return f.claim.Policy.Number }}
	lossDate     = &placeholder{"date_of_loss", "Date of loss", claimField("date_of_loss"), func(f facts) string { return dateText(f.claim.Loss.Date) }}
	lossType     = &placeholder{"loss_type", "Type of loss", claimField("loss_type"), func(f facts) string { return f.claim.Loss.Type }}
	lossAddress  = &placeholder{
		"loss_address", "Property", claimField("loss_address_line1, loss_city and loss_state"),
		func(f facts) string { return whole(f.claim.Property) },
	}
	contractDate = &placeholder{"contract_date", "The contract's date", claimField("contract_signed_at"), func(f facts) string {
		if f.claim.Contract.SignedAt == nil {
			return ""
		}
		return f.claim.Contract.SignedAt.Date(f.now.Location()).Format(longDate)
	}}

	carrierName   = &placeholder{"carrier_name", "Carrier", claimField("carrier_name"), func(f facts) string { return f.claim.CarrierName }}
	carrierNumber = &placeholder{
		"carrier_claim_number", "Claim number", claimField("carrier_claim_number"),
		func(f facts) string { return f.claim.CarrierClaimNumber },
	}
	carrierAddress = &placeholder{
		"carrier_address", "The carrier's address", source{"save_carrier_contact", "claims_mailing_address", core.Anyone},
		func(f facts) string { return f.desk.ClaimsMailingAddress },
	}

	today = &placeholder{"today", "The letter's date", source{}, func(f facts) string { return f.now.Format(longDate) }}
)

var (
	commonPlaceholders = []*placeholder{
		today, firmName, firmAddress, firmPhone, firmLicense, adjusterName, adjusterEmail, clientName, clientAddress,
		claimNumber, policyNumber, lossDate, lossType, lossAddress, contractDate, carrierName, carrierNumber,
	}
	allPlaceholders = slices.Concat(commonPlaceholders, invoicePlaceholders, statementPlaceholders)
)
