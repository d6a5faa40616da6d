package email

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

// Kept is an email in the local outbox, as its recipient would have had it. It has the email's id.
type Kept struct {
	core.Record
	ClaimNumber string `json:"claim_number,omitempty"`
	Content
}

func (m *Module) keep(ctx context.Context, actor *core.Actor, email Email, body string) error {
	kept := Kept{ID: email.ID, ClaimNumber: email.ClaimNumber, Content: email.Content}
	kept.Body = body
	err := m.Runner.Write(ctx, actor, deliverSpec, func(ctx context.Context) error { return m.Store.Keep(ctx, &kept) })
	if core.Is(err, core.Conflict) { // an earlier attempt kept it
		return nil
	}
	return err
}

var listOutbox = op.Spec{
	Name: "list_outbox", Title: "List the local outbox",
	Description: "The email that a demo or trial server has kept in place of sending it, newest first. For owners.",
	Kind:        op.Read, Areas: op.In(core.AreaSettings, core.AreaEmail),
	Model: outboxModel,
}

func (m *Module) listOutbox(ctx context.Context, page core.PageQuery) (core.Page[Kept], error) {
	if call := core.CallOf(ctx); call.Actor.Role != core.Owner || !call.Scope.Unlimited() {
		return core.Page[Kept]{}, core.Errorf(core.Forbidden, "The outbox holds every team's email and everyone's sign-in links, so it is for an owner who reaches all teams.")
	}
	return m.Store.Outbox(ctx, page)
}
