package letters

import (
	_ "embed" // the standard wordings
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// Kind is one of the firm's letters.
type Kind string

// The first two go to the carrier, and the others to the client.
const (
	Representation   Kind = "letter_of_representation"
	PolicyRequest    Kind = "certified_policy_request"
	FeeInvoice       Kind = "fee_invoice"
	ClosingStatement Kind = "closing_statement"
)

// Values implements core.Enum.
func (Kind) Values() []string {
	return core.Names(Representation, PolicyRequest, FeeInvoice, ClosingStatement)
}

// form is the part of a letter that is the same for every firm.
type form struct {
	name         string
	filedAs      ports.DocumentType
	standard     Wording
	placeholders []*placeholder
	recipient    func(*draft) []string
	// about is the block under the title. Its optional lines go when they are not known.
	about, optional []*placeholder
	// tables is nil for a letter with no figures.
	tables func(*draft) []ports.LetterPart
}

// The standard wordings cite no statute, since which apply depends on the state and the policy.
var (
	//go:embed standard/letter_of_representation.txt
	representationBody string
	//go:embed standard/certified_policy_request.txt
	policyRequestBody string
	//go:embed standard/fee_invoice.txt
	invoiceBody string
	//go:embed standard/closing_statement.txt
	statementBody string
)

func standard(title, body string) Wording {
	return Wording{Title: title, Body: strings.TrimSpace(body)}
}

var aboutTheLoss = []*placeholder{clientName, lossAddress, policyNumber, carrierNumber, lossDate, lossType}

var forms = map[Kind]form{
	Representation: {
		name: "Letter of representation", filedAs: ports.LetterOfRepresentation, standard: standard("Notice of representation", representationBody),
		placeholders: commonPlaceholders, recipient: toCarrier,
		// This letter often goes before the carrier has given the claim a number.
		about: aboutTheLoss, optional: []*placeholder{carrierNumber, lossType},
	},
	PolicyRequest: {
		// Neither a policy nor a letter from the carrier, which is what those types would say.
		name: "Certified policy request", filedAs: ports.OtherDocument, standard: standard("Request for a certified copy of the policy", policyRequestBody),
		placeholders: commonPlaceholders, recipient: toCarrier,
		about: aboutTheLoss, optional: []*placeholder{carrierNumber, lossType},
	},
	FeeInvoice: {
		name: "Invoice", filedAs: "invoice", standard: standard("Invoice {invoice_number}", invoiceBody),
		placeholders: slices.Concat(commonPlaceholders, invoicePlaceholders), recipient: toPayer, tables: (*draft).invoiceTables,
		about: []*placeholder{invoiceDate, clientName, lossAddress, carrierName, carrierNumber, lossDate}, optional: []*placeholder{carrierNumber},
	},
	ClosingStatement: {
		name: "Closing statement", filedAs: "report", standard: standard("Closing statement", statementBody),
		placeholders: slices.Concat(commonPlaceholders, statementPlaceholders), recipient: toClient, tables: (*draft).statementTables,
		about: []*placeholder{lossAddress, carrierName, carrierNumber, lossDate}, optional: []*placeholder{carrierNumber},
	},
}

func toCarrier(d *draft) []string {
	return []string{d.need(carrierName), "Claims Department", d.want(carrierAddress)}
}

func toClient(d *draft) []string { return []string{d.need(clientName), d.want(clientAddress)} }
