package approvals

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

type decision struct {
	requestRef
	Note string `json:"note" is:"multiline,max=2000" doc:"Shown to whoever asked."`
}

// pending locks a request, so that of two people deciding at once the second is told of the first.
func (m *Module) pending(ctx context.Context, ref requestRef) (ports.Request, error) {
	request, err := m.get(ctx, ref)
	if err == nil && request.Status != ports.RequestPending {
		err = core.Errorf(core.Conflict, "This request has been decided already, by %s: it is %s.", request.DecidedBy.Name, request.Status)
	}
	return request, err
}

var approveRequest = op.Spec{
	Name: "approve_request", Title: "Approve a request",
	Description: "Does what was asked for, as you and with today's checks. If those refuse it, the request fails with the reason.",
	Kind:        op.Write, Areas: op.In(core.AreaApprovals),
}

type approveInput struct {
	decision
	ports.PaymentAnswers
}

func (m *Module) approve(ctx context.Context, in approveInput) (ports.Request, error) {
	request, err := m.pending(ctx, in.requestRef)
	if err != nil {
		return request, err
	}
	args, err := op.ParseArgs(request.Payload)
	if err != nil {
		return request, err
	}
	answers, err := op.ArgsOf(in.PaymentAnswers)
	if err != nil {
		return request, err
	}
	if len(answers) > 0 && request.Kind != ports.PaymentRequest {
		return request, core.Invalidf(slices.Sorted(maps.Keys(answers))[0], "is only for approving a payment")
	}
	maps.Copy(args, answers)
	if err := m.checkApprover(ctx, request); err != nil {
		return request, err
	}

	request.Result, err = op.Invoke(ctx, request.Kind.Operation(), args, request.RequestedBy)
	if err == nil {
		return m.settle(ctx, request, ports.RequestApproved, in.Note)
	}
	refusal := core.AsError(err)
	if !faultsRequest(refusal, answers) {
		return request, err
	}
	request.FailureReason = &refusal.Message
	return m.settle(ctx, request, ports.RequestFailed, in.Note)
}

// checkApprover refuses one who may do the act only on other teams' claims. The act
// itself would find no such claim, and so fail a request that someone else can approve.
func (m *Module) checkApprover(ctx context.Context, request ports.Request) error {
	acting, err := op.As(ctx, request.Kind.Operation())
	if err != nil {
		return err
	}
	if err = m.inScope(ctx, request, core.CallOf(acting).Scope); core.Is(err, core.NotFound) {
		return core.Errorf(core.Forbidden, "This server's policy does not let you call %s on this claim, so someone else must approve it.", request.Kind.Operation())
	}
	return err
}

// faultsRequest tells a request that cannot be carried out from a refusal that
// is about the approver, or a question for them, which leaves it pending.
func faultsRequest(refusal *core.Error, answers op.Args) bool {
	if len(refusal.Missing) > 0 {
		return false
	}
	for _, problem := range refusal.Fields {
		name := strings.FieldsFunc(problem.Field, func(r rune) bool { return r == '.' || r == '[' })[0]
		if answers[name] != nil {
			return false
		}
	}
	return slices.Contains([]core.Code{core.BadRequest, core.NotFound, core.Conflict}, refusal.Code)
}

var rejectRequest = op.Spec{
	Name: "reject_request", Title: "Reject a request",
	Description: "Declines a pending request. Nothing is sent, deleted or recorded.",
	Kind:        op.Write, Areas: op.In(core.AreaApprovals),
}

func (m *Module) reject(ctx context.Context, in decision) (ports.Request, error) {
	request, err := m.pending(ctx, in.requestRef)
	if err != nil {
		return request, err
	}
	return m.settle(ctx, request, ports.RequestRejected, in.Note)
}

var cancelRequest = op.Spec{
	Name: "cancel_approval_request", Title: "Withdraw a request",
	Description: "Withdraws one of your own requests while it is pending.",
	Kind:        op.Write, Audience: op.Bots, Route: op.Post("/approval-requests/{request_id}/cancel"),
}

func (m *Module) cancel(ctx context.Context, in decision) (ports.Request, error) {
	request, err := m.pending(ctx, in.requestRef)
	if err != nil {
		return request, err
	}
	if request.RequestedBy.ID != core.ActorOf(ctx).ID {
		return request, core.Errorf(core.Forbidden, "Only whoever filed a request can withdraw it. Use reject_request.")
	}
	reach, err := core.CallOf(ctx).Rights.Reach(areaOfKind[request.Kind], core.Write)
	if err == nil {
		err = m.inScope(ctx, request, reach)
	}
	if err != nil {
		return request, err
	}
	return m.settle(ctx, request, ports.RequestCancelled, in.Note)
}
