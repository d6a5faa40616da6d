package imports

import (
	"strings"

	"github.com/claimdesk/claimdesk/core"
)

// each puts every prefix before every heading. A star is the bare heading's place among them.
func each(prefixes, headings string) string {
	var all []string
	for _, prefix := range split(prefixes) {
		for _, heading := range split(headings) {
			all = append(all, strings.TrimPrefix(prefix+" "+heading, "* "))
		}
	}
	return strings.Join(all, ",")
}

const (
	people     = "insured,client,policyholder,customer,homeowner,*,contact,lead,primary"
	lossPlaces = "loss,property,risk,site"
	places     = lossPlaces + ",*,insured"
	residences = "*,mailing,billing,home,business,address 1"
	emails     = "email,email address,email 1,email 1 value"
	phones     = "phone,phone number,phone numbers,phone 1,phone 1 value,telephone,tel," + phoneKinds
	phoneKinds = "cell,cell phone,cell number,mobile,mobile phone,mobile number,home phone,work phone,business phone"
	streets    = "address,address line 1,address 1,street address,street,street 1,full address"
	units      = "address line 2,address 2,street 2,unit,apt,suite"
	zips       = "zip,zip code,postal code,postcode,zip postal code"
	localities = "city state zip,city state and zip,city st zip,city state zip code,city state"
	lossDates  = "DOL,date of loss,loss date,date of damage,incident date"
	perils     = "peril,loss type,type of loss,cause of loss,cause,damage type,claim type"
	adjusters  = "public adjuster,PA,PA name,adjuster,assigned to,assignee,assigned adjuster,assignee name,adjuster name,handler,rep,sales rep"
	remarks    = "note,comments,comment,remarks,memo"
	recordID   = "claimdesk_id"
	numberHere = "claimdesk_number"
)

var claimLayout = &layout{
	operation: "import_claim", area: core.AreaClaims, note: "note",
	first: "policyholder_first_name", middle: "policyholder_middle_name", last: "policyholder_last_name", company: "policyholder_company",
	email: "policyholder_email", phone: "policyholder_phone",
	line1: "loss_address_line1", line2: "loss_address_line2", city: "loss_city", state: "loss_state", zip: "loss_postal_code",
	essential: []string{"file_number", "name", "policyholder_last_name", "policyholder_company", "address"},
	identity: []string{
		"policyholder_first_name", "policyholder_last_name", "policyholder_company", "loss_address_line1", "loss_address_line2",
		"date_of_loss", "loss_type", "carrier_claim_number", "policy_number",
	},
	fields: []*field{
		{numberHere, "Claimdesk number", asOurNumber, "claim.claim_number", "", ""},
		{"file_number", "File number", asCode, "claim.file_number", "file,our file,our file number,old file number,old number,file ID,case number,job number,matter number,our claim number,our ref", "claim number,claim ID,ID,reference,ref number"},
		{"status", "Stage", asStage, "claim.status", "claim status,file status,claim stage,current status,current stage,case status,job status", ""},
		{"name", "Insured (whole name)", asName, "", "insured,insured name,named insured,name of insured,policyholder,policyholder name,client,client name,customer,customer name,homeowner,claimant,name,full name", ""},
		{"policyholder_first_name", "Insured first name", asText, "claim.policyholder.first_name", each(people, "first name,first,given name"), ""},
		{"policyholder_middle_name", "Insured middle name", asText, "claim.policyholder.middle_name", each(people, "middle name,middle,MI"), ""},
		{"policyholder_last_name", "Insured last name", asText, "claim.policyholder.last_name", each(people, "last name,last,surname"), ""},
		{"policyholder_company", "Insured business", asText, "claim.policyholder.company", "business,business name", ""},
		{"co_insureds", "Co-insured", asCoInsured, `parties.data.#(role=="co_insured")#.contact`, "co-insured name,second insured,insured 2,additional insured,spouse", ""},
		{"policyholder_email", "Email", asEmail, "claim.policyholder.email", each(people, emails), ""},
		{"policyholder_phone", "Phone", asPhone, "claim.policyholder.phone", each(people, phones), ""},
		{"address", "Loss address", asAddress, "claim.property.address_line1", each(lossPlaces, streets) + ",loss location,location of loss," + each("*,insured", streets) + ",property,location", ""},
		{"loss_address_line2", "Address line 2", asFact, "claim.property.address_line2", each(places, units), ""},
		{"loss_city", "City", asFact, "claim.property.city", each(places, "city,town"), ""},
		{"loss_state", "State", asFact, "claim.property.state", each(places, "state,ST"), ""},
		{"loss_postal_code", "ZIP", asCode, "claim.property.postal_code", each(places, zips), ""},
		{"locality", "City, state and ZIP", asLocality, "", each(places, localities), ""},
		{"date_of_loss", "Date of loss", asDate, "claim.loss.date", lossDates, ""},
		{"loss_type", "Peril", asText, "claim.loss.type", perils, ""},
		{"catastrophe", "Catastrophe", asYesNo, "claim.loss.catastrophe", "", ""},
		{"description", "Description", asProse, "claim.loss.description", "loss description,description of loss,damage description,damages", ""},
		{"carrier_name", "Carrier", asFact, "claim.carrier.name", "insurer,insurance company,insurance co,insurance carrier,insurance", ""},
		{"carrier_claim_number", "Carrier claim number", asCode, "claim.carrier.claim_number", "insurance claim number,insurer claim number,carrier claim,claim number,claim", ""},
		{"policy_number", "Policy number", asCode, "claim.policy.number", "policy,pol number", ""},
		{"policy_type", "Policy type", asPolicyType, "claim.policy.type", "", ""},
		{"policy_effective_date", "Policy effective", asDate, "claim.policy.effective_date", "effective date,policy start,policy start date,inception date", ""},
		{"policy_expiration_date", "Policy expires", asDate, "claim.policy.expiration_date", "expiration date,policy expiration,policy end,policy end date", ""},
		{"deductible", "Deductible", asDeductible, "claim.policy.deductible", "ded,deductible amount", ""},
		{"policy_limit", "Dwelling limit", asFact, "claim.policy.limit", "coverage A,cov A,policy limits", ""},
		{"other_structures_limit", "Other structures limit", asMoney, "claim.policy.other_structures_limit", "coverage B,cov B", ""},
		{"contents_limit", "Contents limit", asMoney, "claim.policy.contents_limit", "coverage C,cov C", ""},
		{"living_expenses_limit", "Living expenses limit", asMoney, "claim.policy.living_expenses_limit", "coverage D,cov D,ALE limit", ""},
		{"pa_fee_percent", "Fee %", asPercent, "claim.contract.pa_fee_percent", "PA fee %,contract %,commission %,contingency %,fee rate,percent", ""},
		{"contract_emergency", "Emergency contract", asYesNo, "claim.contract.emergency", "emergency", ""},
		{"contract_signed_at", "Contract signed", asDate, "claim.contract.signed_at", "contract date,date signed,signed date,contract signed date,signed on,date retained,retained date,signed", ""},
		{"living_expenses_agreement", "Fee on living expenses agreed", asYesNo, "claim.contract.living_expenses_agreement", "", ""},
		{"contract_delivered_at", "Contract sent to carrier", asDate, "claim.milestones.contract_delivered_at", "", ""},
		{"carrier_notified_at", "Carrier notified", asDate, "claim.milestones.carrier_notified_at", "date reported,reported date,reported,FNOL,FNOL date,notice date,date of notice", ""},
		{"carrier_acknowledged_at", "Carrier acknowledged", asDate, "claim.milestones.carrier_acknowledged_at", "date acknowledged", ""},
		{"proof_of_loss_received_at", "Proof of loss received", asDate, "claim.milestones.proof_of_loss_received_at", "POL received", ""},
		{"all_items_received_at", "All items received", asDate, "claim.milestones.all_items_received_at", "", ""},
		{"claim_accepted_at", "Date accepted", asDate, "claim.milestones.claim_accepted_at", "accepted date", ""},
		{"claim_denied_at", "Date denied", asDate, "claim.milestones.claim_denied_at", "denial date,denied date", ""},
		{"settlement_agreed_at", "Date settled", asDate, "claim.milestones.settlement_agreed_at", "settlement date,settled date", ""},
		{"supplemental_notice_dates", "Supplemental notices", asDates, "claim.milestones.supplemental_notice_dates", "supplement date", ""},
		{"closed_at", "Date closed", asDate, "claim.closed_at", "closed date,close date,closed on", ""},
		{"close_reason", "Reason closed", asCloseReason, "claim.close_reason", "closed reason", ""},
		{"assigned_to_user_id", "Adjuster", asMember, "claim.assignee.name", adjusters, ""},
		{"assigned_to_team_id", "Team", asTeam, "claim.team.name", "office,branch", ""},
		{"received", "Received in all", asMoney, "financials.payments.received", "amount received,total received,received to date,amount paid,total paid,paid to date,paid amount,paid,payments,payments received,total recovered,recovered", ""},
		{"received_on", "Date paid", asDate, "", "paid date,payment date,check date", ""},
		{"paid_before_contract", "Paid before contract", asMoney, "financials.payments.paid_before_contract", "prior payments,prior payment,previously paid,prior paid", ""},
		{"paid_after_contract", "Paid after contract", asMoney, "financials.payments.paid_after_contract", "new money", ""},
		{"fee_collected", "Fee collected", asMoney, "financials.fee.collected", "fees collected,fee paid,fees paid,fee received,fees received", ""},
		{"client_reported_facts", "What the client said", asProse, "claim.loss.client_reported_facts", "", ""},
		{"how_loss_happened", "How the loss happened", asProse, "claim.loss.how_loss_happened", "", ""},
		{"adjuster_observations", "Adjuster's observations", asProse, "claim.loss.adjuster_observations", "", ""},
		{"notes", "Notes", asNote, "", remarks, ""},
		{recordID, "Claimdesk ID", asRecordID, "claim.id", "", ""},
	},
}

var contactLayout = &layout{
	operation: "create_contact", area: core.AreaContacts, note: "notes",
	first: "first_name", middle: "middle_name", last: "last_name", company: "company", email: "email", phone: "phone",
	line1: "address_line1", line2: "address_line2", city: "city", state: "state", zip: "postal_code",
	essential: []string{"name", "first_name", "last_name", "company", "email", "phone"},
	identity:  []string{"first_name", "middle_name", "last_name", "company", "email", "phone", "address_line1"},
	fields: []*field{
		{"name", "Whole name", asName, "", "full name,display name," + each(people, "name") + ",contact,client,insured,customer", ""},
		{"first_name", "First name", asText, "first_name", each(people, "first name,first,given name"), ""},
		{"middle_name", "Middle name", asText, "middle_name", "middle,MI", ""},
		{"last_name", "Last name", asText, "last_name", each(people, "last name,last,surname,family name"), ""},
		{"company", "Company", asText, "company", "company name,organization,organization name,business,business name,firm", "customer"},
		{"email", "Email", asEmail, "email", each(people, emails), ""},
		{"phone", "Phone", asPhone, "phone", each(people, phones), ""},
		{"address", "Address", asAddress, "address_line1", each(residences, streets), ""},
		{"address_line2", "Address line 2", asFact, "address_line2", each("*,mailing", units), ""},
		{"city", "City", asFact, "city", each(residences, "city,town"), ""},
		{"state", "State", asFact, "state", each(residences, "state,ST,province") + ",address 1 region", ""},
		{"postal_code", "ZIP", asCode, "postal_code", each(residences, zips), ""},
		{"locality", "City, state and ZIP", asLocality, "", each(residences, localities), ""},
		{"notes", "Notes", asNote, "notes", remarks, ""},
		{recordID, "Claimdesk ID", asRecordID, "id", "", ""},
	},
}

var leadLayout = &layout{
	operation: "import_lead", area: core.AreaLeads, note: "notes",
	first: "first_name", last: "last_name", email: "email", phone: "phone", line1: "address_line1", city: "city", state: "state_of_loss", zip: "postal_code",
	essential: []string{"name", "first_name", "last_name", "email", "phone"},
	identity:  []string{"first_name", "last_name", "email", "phone", "address_line1", "estimated_loss_date"},
	fields: []*field{
		{"name", "Whole name", asName, "", "full name," + each(people, "name") + ",lead,prospect,homeowner,contact,client,insured,customer", ""},
		{"first_name", "First name", asText, "first_name", each(people, "first name,first,given name"), ""},
		{"last_name", "Last name", asText, "last_name", each(people, "last name,last,surname"), ""},
		{"email", "Email", asEmail, "email", each(people, emails), ""},
		{"phone", "Phone", asPhone, "phone", each(people, phones), ""},
		{"status", "Status", asLeadStatus, "status", "lead status,stage", ""},
		{"status_note", "Status note", asProse, "status_note", "lost reason", ""},
		{"source", "Source", asText, "source", "lead source,referral source,referred by,referral", ""},
		{"preferred_contact_method", "Preferred contact method", asText, "preferred_contact_method", "contact method,preferred contact", ""},
		{"address", "Address", asAddress, "address_line1", each(places, streets), ""},
		{"city", "City", asFact, "city", each(places, "city,town"), ""},
		{"state_of_loss", "State", asFact, "state_of_loss", each(places, "state,ST"), ""},
		{"postal_code", "ZIP", asCode, "postal_code", each(places, zips), ""},
		{"locality", "City, state and ZIP", asLocality, "", each(places, localities), ""},
		{"property_type", "Property type", asText, "property_type", "", ""},
		{"loss_type", "Peril", asText, "loss_type", perils, ""},
		{"estimated_loss_date", "Date of loss", asDate, "estimated_loss_date", lossDates, ""},
		{"damage_description", "Damage", asProse, "damage_description", "description,damages,loss description", ""},
		{"follow_up_at", "Follow up", asDate, "follow_up_at", "follow up date,next follow up,call back,next contact", ""},
		{"assigned_to_user_id", "Adjuster", asMember, "assignee_name", adjusters, ""},
		{"notes", "Notes", asNote, "notes", remarks, ""},
		{recordID, "Claimdesk ID", asRecordID, "id", "", ""},
	},
}
