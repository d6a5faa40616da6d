package imports_test

import (
	"strings"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
)

func TestAClaimTakesTheStateOfItsLoss(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	importFile(t, f, "claims", "Insured,Address,City,State,Loss Address,DOL\nAl Ray,5 Lake St,Albany,NY,\"4 Heron Ct, Naples, FL 34102\",10/9/26\n").
		Want("made", "1", "unmatched_columns", `["Address","City","State"]`)
	f.Bot.Do("list_claim_deadlines", claimOf(f, "Al Ray")).Want(`deadlines.#(rule=="fl.notice_of_claim")#|#`, "1")

	importFile(t, f, "claims", "Insured,Address,State\nBo Lee,\"6 Heron Ct, Naples, FL 34102\",NY\n").
		Want("made", "0", "bad_rows.0.problems.0.message", `"6 Heron Ct, Naples, FL 34102" is in FL, but State says NY`)

	importFile(t, f, "claims", "Insured,Address,\"City, State, Zip\"\nCy Fox,8 Bay Ave,Toms River NJ 8753\nDi Paz,9 Bay Ave,downtown\n").Want("made", "2", "without_state", "1")
	f.Bot.Do("get_claim", claimOf(f, "Cy Fox")).Want("property.address_line1", "8 Bay Ave", "property.city", "Toms River", "property.state", "NJ", "property.postal_code", "08753")
	f.Bot.Do("list_claim_notes", claimOf(f, "Di Paz")).Want("data.0.body", "City, State, Zip: downtown")
}

func TestSubtotalsAreNotClaims(t *testing.T) {
	t.Parallel()
	importFile(t, apptest.Shared(t), "claims", "Insured,Amount Paid\nTotal Roofing LLC,100\nTotal Paid,100\n2025 Total,100\nAverage,100\nAl Sum,5\nTOTAL ALL CLAIMS,9\nCount,2\n").
		Want("made", "2", "bad_rows.#.row", "[3,4,5,7,8]")
}

func TestRowsUnderMergedCellsDoNotPassUnseen(t *testing.T) {
	t.Parallel()
	importFile(t, apptest.Shared(t), "claims", "File,Insured,Date Paid,Amount Paid\nM-1,Al Ray,3/1/26,100\n,,4/1/26,200\nM-2,,4/1/26,300\n").
		Want("made", "2", "bad_rows.#.row", "[3]", "without_insured", "1", `remarks.#(%"*no insured*")#|#`, "1")
}

func TestAStageAndAClosingDateAgree(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	importFile(t, f, "claims", "File,Status,Date Closed\nK-71,,6/1/21\nK-72,Settled,6/1/26\nK-73,Open - Negotiation,\nK-74,Closed - Denied,\nK-75,Inspection - complete,\n").Want("made", "5")
	f.Bot.Do("get_claim", claimOf(f, "K-71")).Want("status", "closed", `[closed_at].#(%"2021-06-01*")#|#`, "1")
	f.Bot.Do("list_claim_notes", claimOf(f, "K-72")).Want("data.0.body", "Status: Settled\nDate Closed: 6/1/26")
	f.Bot.Do("get_claim", claimOf(f, "K-73")).Want("status", "negotiation")
	f.Bot.Do("get_claim", claimOf(f, "K-74")).Want("status", "closed", "close_reason", "denied")
	f.Bot.Do("get_claim", claimOf(f, "K-75")).Want("status", "inspection")

	importFile(t, f, "claims", "File,Workflow Status,Close Date\nK-76,Reopened,3/1/26\n").Want("made", "1")
	f.Bot.Do("get_claim", claimOf(f, "K-76")).Want("status", "intake")
}

func TestACollectedFeeIsEarnedWithoutAContractDate(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	importFile(t, f, "claims", "File,State,Fee %,Amount Paid,Date Paid,Fee Paid\nK-81,FL,10,50000,3/1/26,5000\n").Want("made", "1")
	f.Bot.Do("get_claim_financials", claimOf(f, "K-81")).Want("fee.earned", "5000.00", "fee.collected", "5000.00", "payments.paid_after_contract", "50000.00")
}

func TestAnUpdatedSheetWithNoFileNumbersMakesNoTwins(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		const header = "Insured,Address,DOL,Carrier,Claim #,Policy #\n"
		importFile(t, f, "claims", header+
			"Ann Lee,1 Elm St,1/5/26,Citizens,,\nBo Ray,2 Elm St,1/5/26,Citizens,777,\n"+
			"Cy Fox,1 Elm St,1/5/26,Citizens,,\nDune HOA,3 Elm St,1/5/26,Citizens,,P9\nDune HOA,4 Elm St,1/5/26,Citizens,,P9\n").Want("made", "5")
		report := importFile(t, f, "claims", header+"Ann Lee,1 Elm St,1/5/26,Citizens,555,\nBo Ray,2 Elm Rd,1/5/26,Citizens,777,\n").Want("made", "0", "bad", "2")
		if cause := report.Str("bad_rows.1.problems.0.message"); !strings.Contains(cause, "CC-202701-0002") {
			t.Errorf("the cause is %q", cause)
		}
		importFile(t, f, "claims", "File,"+header+"F1,Ann Lee,1 Elm St,1/5/26,Citizens,,\n").Want("made", "0", "bad", "1")
		importFile(t, f, "claims", "Insured,Address,DOL,Peril\nDi Paz,5 Elm St,1/5/26,Wind\nDi Paz,5 Elm St,1/5/26,Flood\n").Want("made", "2")
	})
}

func TestAddressBooksKeepTheirPhones(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	contact := func(query string) apptest.Reply {
		return f.Bot.Do("search_contacts", args{"query": query}).Want("data.#", "1")
	}
	importFile(t, f, "contacts", "Name,Business Phone,Home Phone,Mobile Phone\nAnn Lee,,239-555-0101,239-555-0102\nBo Ray,+1 239-555-0103 ::: +1 239-555-0104,,\n").Want("made", "2")
	contact("Ann Lee").Want("data.0.phone", "239-555-0101", "data.0.notes", "Mobile Phone: 239-555-0102")
	contact("Bo Ray").Want("data.0.phone", "+1 239-555-0103", "data.0.notes", "Business Phone: +1 239-555-0103 ::: +1 239-555-0104")

	importFile(t, f, "contacts", "Name,Home Phone,Work Phone,Cell\nDi Paz,no landline,Fax: 239-555-0106,\"+44 2079460958, +44 2079460959\"\n").Want("made", "1")
	contact("Di Paz").Want("data.0.phone", "+44 2079460958", "data.0.notes", "Home Phone: no landline\nWork Phone: Fax: 239-555-0106\nCell: +44 2079460958, +44 2079460959")

	importFile(t, f, "contacts", "Customer,Phone Numbers,Email,Full Name,Billing Address\n"+
		"\"Fox, Cy\",Phone: 239-555-0105,,Cy Fox,\"1 Elm St, Tampa, FL 33601\"\nJoe's Pizza,,joe@example.com,,\n,239-555-0101,ann@example.com,Ann Lee,\n").
		Want("made", "2", "bad_rows.#.row", "[4]")
	contact("Cy Fox").Want("data.0.company", "", "data.0.phone", "239-555-0105", "data.0.city", "Tampa")
	contact("pizza").Want("data.0.company", "Joe's Pizza")
}

func TestACorrectedColumnHoldsUntilItsImportIsUndone(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		const file = "Insured,Underwriter,DOL\nAl Ray,Harbor,1/5/26\nBo Lee,Harbor,2/30/26\n"
		ref := upload(f, "claims", file)
		f.Owner.Do("match_import_columns", args{"import_id": ref["import_id"], "matching": []string{"name", "carrier_name", "date_of_loss"}})
		run(t, f, "start_import", ref).Want("made", "1", "bad", "1")
		f.Owner.Do("preview_import", upload(f, "claims", file)).Want("already_here", "1", "unmatched_columns", "[]")
		f.Owner.Do("preview_import", upload(f, "claims", "Import row,Import problem,Insured,Underwriter,DOL\n3,DOL,Bo Lee,Harbor,2/28/26\n")).
			Want("matching", `["note","note","name","carrier_name","date_of_loss"]`)
		run(t, f, "undo_import", ref)
		f.Owner.Do("preview_import", upload(f, "claims", file)).Want("unmatched_columns", `["Underwriter"]`)
	})
}

func TestAnExportsBusinessesStayBusinesses(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	importFile(t, f, "claims", "File number,Co-insured,Claimdesk ID\nK-91,\"Lynn, Mary; Fox & Hound\","+core.NewID()+"\n").Want("made", "1")
	f.Bot.Do("list_claim_parties", claimOf(f, "K-91")).Want("data.1.contact.company", "Fox & Hound", "data.#.contact.last_name", `["Lynn",""]`)
}
