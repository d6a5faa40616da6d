package letters_test

import (
	"bytes"
	"compress/zlib"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
)

type args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

const representation = "letter_of_representation"

// ready gives the firm a letterhead, and returns a claim that has all that any letter needs.
func ready(f *apptest.Firm) string {
	f.Owner.Do("update_firm_settings", args{"address": "1200 Harbor Way, Cape Coral, FL 33904", "phone": "(239) 555-0100", "license_number": "W000000"})
	return f.NewClaim(args{
		"assigned_to_user_id": f.Owner.ID, "policyholder_first_name": "Jose\u0301", "policyholder_last_name": "Muñoz Nguyễn",
		"loss_address_line1": "418 Heron Court", "loss_city": "Cape Coral", "loss_state": "FL", "loss_postal_code": "33904",
		"loss_type": "Water", "date_of_loss": "2026-10-09", "carrier_name": "Tidewater Mutual", "policy_number": "TM-{today}",
		"pa_fee_percent": 20, "contract_emergency": false, "contract_signed_at": "2026-10-14T23:30:00",
	})
}

var (
	streamPattern = regexp.MustCompile(`(?s)stream\n(.*?)\nendstream`)
	shownPattern  = regexp.MustCompile(`(?s)Td \((.*?)\) Tj`)
	unescape      = strings.NewReplacer(`\\`, `\`, `\(`, "(", `\)`, ")", `\r`, "\r")
)

// printed is the words on a letter's pages, in the order that they were drawn.
type printed struct {
	t    *testing.T
	text string
}

func download(t *testing.T, f *apptest.Firm, letter apptest.Reply) []byte {
	t.Helper()
	link := f.Owner.Do("get_document_download_url", args{"document_id": letter.ID()}).Str("url")
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, link, nil)
	if err != nil {
		t.Fatal(err)
	}
	return []byte(f.Send(t, request).Body)
}

func read(t *testing.T, f *apptest.Firm, letter apptest.Reply) printed {
	t.Helper()
	var lines []string
	for _, stream := range streamPattern.FindAllSubmatch(download(t, f, letter), -1) {
		inflated, err := zlib.NewReader(bytes.NewReader(stream[1]))
		if err != nil {
			continue
		}
		page, _ := io.ReadAll(inflated)
		for _, shown := range shownPattern.FindAllSubmatch(page, -1) {
			line, _ := unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder().String(unescape.Replace(string(shown[1])))
			lines = append(lines, line)
		}
	}
	return printed{t, strings.Join(lines, " ")}
}

func (p printed) says(phrases ...string) printed { return p.check(true, phrases) }

func (p printed) omits(phrases ...string) printed { return p.check(false, phrases) }

func (p printed) check(want bool, phrases []string) printed {
	p.t.Helper()
	for _, phrase := range phrases {
		if strings.Contains(p.text, phrase) != want {
			p.t.Errorf("should the letter say %q? %v, but it reads:\n%.3000s", phrase, want, p.text)
		}
	}
	return p
}

func TestLettersToTheCarrier(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		claim := ready(f)
		bot := f.NewBot(args{"preset": "custom", "access": args{"documents": "write", "claims": "read"}})
		letter := bot.Do("generate_letter", args{"claim": claim, "letter": representation}).Want(
			"document_type", representation, "mime_type", "application/pdf", "author.id", bot.ID,
			"file_name", "Letter of representation CC-202701-0001.pdf", "left_out.#.key", `["carrier_address","carrier_claim_number"]`)
		read(t, f, letter).omits("Claim number").says(
			"License W000000", "January 15, 2027", "Insured José Muñoz Nguyễn", "Policy number TM-{today}", "Date of loss October 9, 2026",
			"signed on October 14, 2026", "Olive Owner", "Page 1 of 1")

		f.Owner.Do("save_carrier_contact", args{"carrier_name": "Tidewater Mutual", "claims_mailing_address": "PO Box 9, Tampa, FL 33601"})
		f.Owner.Do("update_claim", args{"claim": claim, "changes": args{"carrier_claim_number": "77-1203"}})
		letter = bot.Do("generate_letter", args{"claim": claim, "letter": "certified_policy_request"}).Want("document_type", "other", "left_out", "[]")
		read(t, f, letter).says("PO Box 9, Tampa", "Claim number 77-1203", "certified copy", "Page 1 of 1")
		bot.Refused("generate_letter", args{"claim": claim, "letter": "closing_statement"}, core.BadRequest, "letter")
	})
}

func TestWhatIsMissingIsNamed(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		empty := f.NewClaim(nil)
		f.Bot.Refused("generate_letter", args{"claim": empty, "letter": representation}, core.Conflict,
			"set license_number with update_firm_settings", "set policy_number with update_claim", "set assigned_to_user_id with assign_claim").
			Want("error.missing.#.key", `["firm_address","firm_phone","firm_license","carrier_name","policyholder_name","loss_address",`+
				`"policy_number","date_of_loss","contract_date","adjuster_name","adjuster_email"]`)
		f.Bot.Do("list_claim_documents", args{"claim": empty}).Want("data", "[]")

		claim := ready(f)
		f.Owner.Do("update_claim", args{"claim": claim, "changes": args{"policyholder_last_name": "李"}})
		f.Bot.Refused("generate_letter", args{"claim": claim, "letter": representation}, core.Conflict, "'李' (U+674E)", "policyholder_last_name")
	})
}

func TestWording(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		generate := args{"claim": ready(f), "letter": representation}
		for body, refusal := range map[string]string{
			"Policy {polcy_number}":  "Did you mean {policy_number}?",
			"Policy {policy_number":  "has a { that is no part",
			"{{policy_number}}":      "has a } that is no part",
			"Pay {invoice_number}":   "{invoice_number}, which is not a placeholder here",
			"{figures}":              "{figures}, which is not a placeholder here",
			"Your home 🏠 is covered": "U+1F3E0",
		} {
			f.Owner.Refused("update_letter_wording", args{"letter": representation, "body": body}, core.BadRequest, "body", refusal)
		}
		f.Owner.Refused("update_letter_wording", args{"letter": "fee_invoice", "body": "Pay {figures} now"}, core.BadRequest, "a paragraph of its own")

		long := strings.Repeat("We act for {policyholder_name}.\r\n\r\n", 65) + "The end."
		f.Owner.Do("update_letter_wording", args{"letter": representation, "body": long})
		f.Owner.Do("update_letter_wording", args{"letter": representation, "title": "Loss of {date_of_loss}"})
		f.Owner.Do("list_letter_wordings", nil).Want("data.#.edited", "[true,false,false,false]")
		f.NewFirm(t).Owner.Do("list_letter_wordings", nil).Want("data.0.edited", "false")
		letter := read(t, f, f.Bot.Do("generate_letter", generate)).says("Loss of October 9, 2026", "The end.", "Page 1 of 3", "Page 3 of 3")
		if n := strings.Count(letter.text, "We act for José Muñoz Nguyễn."); n != 65 {
			t.Errorf("%d paragraphs were printed", n)
		}

		// A detail that the heading can go without is needed once a sentence uses it.
		f.Owner.Do("update_letter_wording", args{"letter": representation, "body": "Claim {carrier_claim_number}"})
		f.Bot.Refused("generate_letter", generate, core.Conflict, "set carrier_claim_number")
		f.Owner.Do("reset_letter_wording", args{"letter": representation}).Want("edited", "false", "title", "Notice of representation")
		read(t, f, f.Bot.Do("generate_letter", generate)).says("has retained")
	})
}

func TestStandardWordingsPassTheFirmsChecks(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		for _, wording := range f.Owner.Do("list_letter_wordings", nil).Want("data.#", "4").Get("data").Array() {
			f.Owner.Do("update_letter_wording", args{"letter": wording.Get("letter").Str, "body": wording.Get("body").Str}).Want("edited", "false")
		}
	})
}
