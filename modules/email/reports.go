package email

import (
	"context"
	"slices"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// Report is what the mail service later said of one recipient.
type Report struct {
	Address string           `json:"address"`
	Status  ports.MailStatus `json:"status"`
	Reason  string           `json:"reason"`
	At      time.Time        `json:"at"`
}

// bounce is the data of ports.EmailBounced. To is the recipient concerned, who may have been copied.
type bounce struct {
	ID          string           `json:"id"`
	ClaimID     *string          `json:"claim_id"`
	ClaimNumber string           `json:"claim_number,omitempty"`
	To          string           `json:"to"`
	Subject     string           `json:"subject"`
	Status      ports.MailStatus `json:"status"`
	Reason      string           `json:"reason"`
	Blocked     bool             `json:"blocked"`
}

var reportSpec = &op.Spec{Name: "record_email_report"}

// Report implements ports.MailReports.
func (m *Module) Report(ctx context.Context, report ports.MailReport) error {
	actor, err := m.Actors.System(ctx, report.FirmID)
	if err == nil {
		err = m.Runner.Write(ctx, actor, reportSpec, func(ctx context.Context) error { return m.record(ctx, report) })
	}
	if core.Is(err, core.NotFound) { // another server shares the account with the mail service
		return nil
	}
	return err
}

func (m *Module) record(ctx context.Context, report ports.MailReport) error {
	email, err := m.Store.Get(ctx, report.EmailID)
	if err != nil {
		return err
	}
	for _, address := range email.recipients() {
		// A repeat must not block again an address that an admin has since cleared.
		repeat := slices.ContainsFunc(email.Reports, func(r Report) bool { return r.Address == address && r.Status == report.Status })
		if repeat || !hasAddress(report.Addresses, address) {
			continue
		}
		email.settle(report.Status, report.Reason)
		email.Reports = append(email.Reports, Report{address, email.Status, email.Reason, core.Now(ctx)})
		if report.Status == ports.MailFailed {
			continue
		}
		if err := m.bounced(ctx, email, address, report.Block); err != nil {
			return err
		}
	}
	return m.Store.Update(ctx, &email)
}

func (m *Module) bounced(ctx context.Context, email Email, address string, forGood bool) error {
	block, err := m.blockOf(ctx, address)
	if err == nil && forGood {
		block, err = m.ensureBlocked(ctx, address, string(email.Status), email.Reason)
	}
	if err != nil {
		return err
	}
	return m.Events.Publish(ctx, ports.EmailBounced, bounce{
		ID: email.ID, ClaimID: email.ClaimID, ClaimNumber: email.ClaimNumber, To: address, Subject: email.Subject,
		Status: email.Status, Reason: email.Reason, Blocked: block.ID != "",
	})
}
