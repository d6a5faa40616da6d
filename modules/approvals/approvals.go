// Package approvals keeps what bots ask for and lets people decide it.
package approvals

import (
	"context"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// Filter narrows the list of requests. An empty field does not.
type Filter struct {
	RequesterID string
	Kinds       []ports.RequestKind
	// Reach holds the teams whose requests of each kind are shown.
	Reach               map[ports.RequestKind]core.Scope
	Status              []ports.RequestStatus
	FiledAfter, FiledBy time.Time
	Page                core.PageQuery
}

// Store keeps requests.
type Store interface {
	Get(ctx context.Context, id string) (ports.Request, error)
	List(ctx context.Context, filter Filter) (core.Page[ports.Request], error)
	// Waiting returns the pending requests that pass the filter, oldest first.
	Waiting(ctx context.Context, filter Filter, among ports.Among) ([]ports.WaitingRequest, error)
	PendingIDs(ctx context.Context, requesterID string) ([]string, error)
	Insert(ctx context.Context, request *ports.Request) error
	Update(ctx context.Context, request *ports.Request) error
}

// Module implements ports.Approvals and the operations on requests.
type Module struct {
	Store     Store
	Events    ports.Events
	PublicURL string
}

// Operations returns the module's part of the catalogue.
func (m *Module) Operations() []*op.Operation {
	return []*op.Operation{
		op.New(listRequests, m.list),
		op.New(getRequest, m.get),
		op.New(cancelRequest, m.cancel),
		op.New(approveRequest, m.approve),
		op.New(rejectRequest, m.reject),
	}
}

// File implements ports.Approvals.
func (m *Module) File(ctx context.Context, filing ports.Filing) (ports.Request, error) {
	request := ports.Request{
		OnClaim: filing.Claim, Kind: filing.Kind, Status: ports.RequestPending, Summary: filing.Summary,
		Payload: filing.Payload, Warnings: core.NonNil(filing.Warnings), RequestedBy: core.ActorOf(ctx).Party,
	}
	err := m.Store.Insert(ctx, &request)
	return m.view(request), err
}

// CancelAll implements ports.Approvals.
func (m *Module) CancelAll(ctx context.Context, botID string) error {
	ids, err := m.Store.PendingIDs(ctx, botID)
	if err != nil {
		return err
	}
	for _, id := range ids {
		request, err := m.Store.Get(ctx, id) // again, now under its claim's lock
		if err == nil && request.Status == ports.RequestPending {
			_, err = m.settle(ctx, request, ports.RequestCancelled, "The bot was disabled.")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

const inboxPath = "/approvals"

func (m *Module) view(request ports.Request) ports.Request {
	request.URL = m.url(request.ID)
	return request
}

func (m *Module) url(id string) string { return m.PublicURL + inboxPath + "/" + id }

// settle ends a pending request.
func (m *Module) settle(ctx context.Context, request ports.Request, status ports.RequestStatus, note string) (ports.Request, error) {
	request.Status, request.Note = status, note
	request.DecidedBy, request.DecidedAt = new(core.ActorOf(ctx).Party), new(core.Now(ctx))
	if err := m.Store.Update(ctx, &request); err != nil {
		return request, err
	}
	request = m.view(request)
	return request, m.Events.Publish(ctx, ports.ApprovalDecided, request)
}
