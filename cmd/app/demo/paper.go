package demo

import (
	"bytes"
	"cmp"
	"fmt"

	"codeberg.org/go-pdf/fpdf"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// file has the bot put a PDF on the claim, and returns its id.
func (s *seeder) file(c *claim, name string, kind ports.DocumentType, content []byte) string {
	return s.do(s.bot, "upload_document", c.with(args{
		"file_name": name, "mime_type": "application/pdf", "document_type": kind, "content_base64": content,
	})).Get("id").Str
}

// paper is a one-page PDF with a heading and some paragraphs, marked as a sample.
func (s *seeder) paper(width, height float64, heading string, paragraphs ...string) []byte {
	pdf := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: width, Ht: height}})
	latin := pdf.UnicodeTranslatorFromDescriptor("")
	pdf.SetMargins(40, 32, 40)
	pdf.SetAutoPageBreak(false, 0)
	pdf.AddPage()
	pdf.SetFont("Helvetica", "B", 15)
	pdf.MultiCell(0, 30, latin(heading), "B", "L", false)
	pdf.SetFont("Helvetica", "", 12)
	for _, paragraph := range append(paragraphs, "Sample document. It has no legal effect or value.") {
		pdf.Ln(10)
		pdf.MultiCell(0, 17, latin(paragraph), "", "L", false)
	}
	var out bytes.Buffer
	s.err = cmp.Or(s.err, pdf.Output(&out))
	return out.Bytes()
}

func (s *seeder) contract(c *claim) []byte {
	box := "Non-Emergency"
	if c.emergency {
		box = "Emergency"
	}
	return s.paper(612, 792, "Public adjuster's representation agreement",
		fmt.Sprintf("%s %s retains %s to present the %s claim at %s, %s, %s %s to %s.", c.first, c.last, firmName, c.peril, c.street, c.city, c.state, c.zip, c.carrier),
		fmt.Sprintf("The fee is %d%% of what the carrier pays after this agreement. Type of claim: %s.", c.fee, box),
		"Signed "+s.ago(c.age).Format("January 2, 2006")+".")
}

func (s *seeder) checkScan(c *claim, number string, amount core.Money, date core.Date) []byte {
	return s.paper(540, 230, c.carrier,
		fmt.Sprintf("Check %s, dated %s, on claim %s", number, date.Format("January 2, 2006"), c.theirNumber),
		fmt.Sprintf("Pay to the order of %s %s and %s", c.first, c.last, firmName), "Amount: "+amount.String())
}
