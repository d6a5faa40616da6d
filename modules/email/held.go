package email

import (
	"context"

	"github.com/claimdesk/claimdesk/ports"
)

// Held implements ports.HeldMail.
func (m *Module) Held(ctx context.Context) ([]ports.HeldEmail, error) {
	emails, err := m.Store.Held(ctx)
	held := make([]ports.HeldEmail, len(emails))
	for i, e := range emails {
		held[i] = ports.HeldEmail{ID: e.ID, To: e.To, Subject: e.Subject, ClaimID: e.ClaimID, ClaimNumber: e.ClaimNumber, CreatedAt: e.CreatedAt}
	}
	return held, err
}

// Release implements ports.HeldMail.
func (m *Module) Release(ctx context.Context, id string, discard bool) (released int, _ error) {
	emails, err := m.Store.Held(ctx)
	if err != nil {
		return 0, err
	}
	for _, email := range emails {
		if id != "" && email.ID != id {
			continue
		}
		if discard {
			email.settle(ports.MailFailed, "It was held after a restore and then discarded. The earlier server may have sent it.")
		} else if err := m.checkConfigured(); err != nil {
			return 0, err
		} else {
			email.Status = ports.MailQueued
			if err := deliverJob.Enqueue(ctx, m.Jobs, delivery{EmailID: email.ID}); err != nil {
				return 0, err
			}
		}
		if err := m.Store.Update(ctx, &email); err != nil {
			return 0, err
		}
		released++
	}
	return released, nil
}
