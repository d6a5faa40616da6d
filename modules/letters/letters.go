// Package letters writes a firm's standard letters from a claim's data, and files them on the claim.
package letters

import (
	"bytes"
	"context"
	"fmt"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// Store keeps the wordings that a firm has changed.
type Store interface {
	// Of is NotFound for a letter that has the standard wording.
	Of(ctx context.Context, kind Kind) (Edit, error)
	Insert(ctx context.Context, edit *Edit) error
	Update(ctx context.Context, edit *Edit) error
	Remove(ctx context.Context, edit *Edit) error
}

// Module holds the operations on letters.
type Module struct {
	Store      Store
	Claims     ports.ClaimLookup
	Contacts   ports.Contacts
	Carriers   ports.Carriers
	Documents  ports.Documents
	Financials ports.Financials
	Firms      ports.Firms
	Typesetter ports.Typesetter
}

// Operations returns the module's part of the catalogue.
func (m *Module) Operations() []*op.Operation {
	return []*op.Operation{
		op.NewPrepared(generateLetter, m.prepareLetter, file[letterInput](m)),
		op.NewPrepared(generateInvoice, m.prepareInvoice, file[invoiceInput](m)),
		op.NewPrepared(generateStatement, m.prepareStatement, file[ports.ClaimRef](m)),
		op.New(listWordings, m.listWordings),
		op.New(updateWording, m.updateWording),
		op.New(resetWording, m.resetWording),
	}
}

// filed is a letter on its claim.
type filed struct {
	ports.Document
	// LeftOut names the details that the letter would have shown, had they been known.
	LeftOut []core.Requirement `json:"left_out"`
}

func file[In any](m *Module) func(context.Context, In, filed) (filed, error) {
	return func(ctx context.Context, _ In, letter filed) (_ filed, err error) {
		letter.Document, err = m.Documents.File(ctx, letter.Document)
		return letter, err
	}
}

// carrierKind is a Kind that holds no figures, so that a bot may write it.
type carrierKind Kind

func (carrierKind) Values() []string { return core.Names(Representation, PolicyRequest) }

var generateLetter = op.Spec{
	Name: "generate_letter", Title: "Write a letter to the carrier",
	Description: "Files a letter of representation or a request for the certified policy on a claim, as a PDF in the firm's wording. It sends nothing.",
	Kind:        op.Write, Areas: op.In(core.AreaDocuments), Reads: op.In(core.AreaClaims),
	Audience: op.Bots, Route: op.Create("/claims/{claim}/letters"),
}

type letterInput struct {
	ports.ClaimRef
	Letter carrierKind `json:"letter" is:"required"`
}

func (m *Module) prepareLetter(ctx context.Context, in letterInput) (filed, error) {
	f, err := m.gather(ctx, in.Claim)
	if err != nil {
		return filed{}, err
	}
	if f.claim.CarrierName != "" {
		if f.desk, err = m.Carriers.Desk(ctx, f.claim.CarrierName); err != nil {
			return filed{}, err
		}
	}
	return m.stage(ctx, Kind(in.Letter), f)
}

// gather reads the facts that every letter may use.
func (m *Module) gather(ctx context.Context, claim string) (f facts, err error) {
	f.now = core.Now(ctx).In(core.Zone(ctx))
	if f.claim, err = m.Claims.Find(ctx, claim); err != nil {
		return f, err
	}
	if f.firm, err = m.Firms.Settings(ctx); err != nil {
		return f, err
	}
	if id := f.claim.PolicyholderID; id != nil {
		if f.client, err = m.Contacts.Get(ctx, *id); err != nil {
			return f, err
		}
	}
	if id := f.claim.AssigneeID; id != nil {
		// Nobody signs, or is given as the contact, after leaving the firm.
		if f.adjuster, err = m.Firms.Member(ctx, *id); f.adjuster.Disabled {
			f.adjuster = ports.Member{}
		}
	}
	return f, err
}

// stage writes a letter and stores its bytes.
func (m *Module) stage(ctx context.Context, kind Kind, f facts) (filed, error) {
	wording, err := m.wording(ctx, kind)
	if err != nil {
		return filed{}, err
	}
	form := forms[kind]
	d := draft{facts: f, unprintable: m.Typesetter.Unprintable}
	letter := d.letter(form, wording.Wording)
	if err := d.refusal(); err != nil {
		return filed{}, err
	}
	content, err := m.Typesetter.Typeset(letter)
	if err != nil {
		return filed{}, fmt.Errorf("typeset the %s: %w", kind, err)
	}
	document, err := m.Documents.Stage(ctx, ports.NewDocument{
		Claim: ports.On(f.claim), FileName: core.JoinWords(" ", form.name, f.invoice.Number, f.claim.Number) + ".pdf",
		MimeType: "application/pdf", DocumentType: form.filedAs, Content: bytes.NewReader(content),
	})
	return filed{Document: document, LeftOut: core.NonNil(d.leftOut)}, err
}
