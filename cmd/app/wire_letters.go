package app

import (
	"context"

	"github.com/claimdesk/claimdesk/adapters/pdf"
	"github.com/claimdesk/claimdesk/adapters/store"
	"github.com/claimdesk/claimdesk/modules/letters"
)

func (w *wiring) wireLetters(context.Context) error {
	typesetter, err := pdf.NewTypesetter()
	if err != nil {
		return err
	}
	w.register(&letters.Module{
		Store: store.Letters{}, Claims: store.Claims{}, Contacts: w.contacts, Carriers: w.carriers, Documents: w.documents,
		Financials: w.financials, Firms: w.Firms, Typesetter: typesetter,
	})
	return nil
}
