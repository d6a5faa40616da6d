package approvals

import (
	"context"
	"slices"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// areaOfKind is where a request's payload comes from. It stays behind that area's access.
var areaOfKind = map[ports.RequestKind]core.Area{
	ports.EmailRequest: core.AreaEmail, ports.DeletionRequest: core.AreaDocuments, ports.PaymentRequest: core.AreaClaims,
}

// visible is the caller's part of the firm's requests: all for those who
// decide them, and otherwise their own.
func visible(ctx context.Context) Filter {
	rights := core.CallOf(ctx).Rights
	filter := Filter{Reach: map[ports.RequestKind]core.Scope{}}
	deciding, err := rights.Reach(core.AreaApprovals, core.Read)
	if err != nil {
		filter.RequesterID, deciding = core.ActorOf(ctx).ID, core.Scope{AllTeams: true}
	}
	for kind, area := range areaOfKind {
		if reach, err := rights.Reach(area, core.Read); err == nil {
			filter.Kinds, filter.Reach[kind] = append(filter.Kinds, kind), reach.Meet(deciding)
		}
	}
	return filter
}

// inScope returns NotFound unless the request's claim is in a scope, as well as in the call's.
func (m *Module) inScope(ctx context.Context, request ports.Request, scope core.Scope) error {
	if scope.Covers(core.CallOf(ctx).Scope) {
		return nil
	}
	_, err := m.Store.Get(core.Confine(ctx, scope), request.ID)
	return err
}

var model = ports.ModelOnClaim("approval_requests", "What was put to a person to approve.", []core.ModelField{
	core.ChoiceField("kind", ports.EmailRequest, ports.DeletionRequest, ports.PaymentRequest), core.EnumField[ports.RequestStatus]("status"),
	core.LongTextField("summary"), core.TimeField("decided_at").OrNone(),
}, core.PartyFields("requested_by"))

var listRequests = op.Spec{
	Name: "list_approval_requests", Title: "List approval requests",
	Description: "The emails, deletions and payments that you asked for, newest first, and what people decided.",
	Kind:        op.Read, Audience: op.Tool, Route: op.Get("/approval-requests"),
	Model: model,
}

type listInput struct {
	Status []ports.RequestStatus `json:"status" doc:"Any of these."`
	core.PageQuery
}

func (m *Module) list(ctx context.Context, in listInput) (core.Page[ports.Request], error) {
	filter := visible(ctx)
	if len(filter.Kinds) == 0 {
		return core.Cut[ports.Request](core.Window{PageQuery: in.PageQuery}, nil, nil, func() (int, error) { return 0, nil })
	}
	filter.Status, filter.Page = in.Status, in.PageQuery
	page, err := m.Store.List(ctx, filter)
	for i, request := range page.Data {
		page.Data[i] = m.view(request)
	}
	return page, err
}

var getRequest = op.Spec{
	Name: "get_approval_request", Title: "Get an approval request",
	Description: "How one of your requests stands, with its result or why it failed.",
	Kind:        op.Read, Audience: op.Tool, Route: op.Get("/approval-requests/{request_id}"),
}

type requestRef struct {
	RequestID string `json:"request_id" is:"required"`
}

func (m *Module) get(ctx context.Context, in requestRef) (ports.Request, error) {
	request, err := m.Store.Get(ctx, in.RequestID)
	if err != nil {
		return ports.Request{}, err
	}
	filter := visible(ctx)
	switch {
	case filter.RequesterID != "" && filter.RequesterID != request.RequestedBy.ID:
		return ports.Request{}, core.NoSuch("approval request")
	case !slices.Contains(filter.Kinds, request.Kind):
		return ports.Request{}, core.Require(ctx, areaOfKind[request.Kind], core.Read)
	}
	if err := m.inScope(ctx, request, filter.Reach[request.Kind]); err != nil {
		return ports.Request{}, err
	}
	return m.view(request), nil
}
