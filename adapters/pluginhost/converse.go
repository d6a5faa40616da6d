package pluginhost

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/firmplugins"
	"github.com/claimdesk/claimdesk/plugins/protocol"
)

const (
	maxCallbacks    = 1000
	maxResultBytes  = 1 << 20
	maxMessageBytes = 2000
	maxProblems     = 50
)

// converse makes one call, and carries out its callbacks until it ends.
func (p *process) converse(ctx context.Context, request protocol.Request, limit time.Duration, callback firmplugins.Callback) (json.RawMessage, error) {
	deadline := time.Now().Add(limit)
	lasting, cancel := context.WithDeadline(context.WithoutCancel(ctx), deadline)
	defer cancel()
	stream, err := protocol.Open(lasting, p.conn)
	if err != nil {
		return nil, p.broken(err, deadline, limit)
	}
	_ = stream.SendMsg(request) // RecvMsg has the real reason for a failure

	var refusals []*core.Error
	for callbacks := 0; ; callbacks++ {
		var message protocol.Message
		switch err := stream.RecvMsg(&message); {
		case err != nil || !time.Now().Before(deadline):
			return nil, p.broken(err, deadline, limit)
		case message.Panic != "":
			return nil, p.fault(core.PluginCrashed, "crashed (%s)", message.Panic)
		case message.Error != nil:
			return nil, p.refusal(message.Error, refusals)
		case len(message.Result) > maxResultBytes:
			return nil, p.tooMuch()
		case message.Callback == nil:
			_ = stream.RecvMsg(new(protocol.Message)) // the stream's end, which costs less than cancelling it
			return message.Result, nil
		case callbacks == maxCallbacks || callback == nil:
			return nil, p.fault(core.PluginFlooded, "made over %d callbacks in one call", callbacks)
		}

		step, stop := context.WithDeadline(ctx, deadline)
		result, err := callback(step, message.Callback.Operation, message.Callback.Step, message.Callback.Input)
		stop()
		outcome := protocol.Outcome{Result: result}
		if err != nil {
			refusal := core.AsError(err)
			refusals = append(refusals, refusal)
			outcome = protocol.Outcome{Error: &protocol.Error{Code: string(refusal.Code), Message: refusal.Message}}
			for _, problem := range refusal.Fields {
				outcome.Error.Fields = append(outcome.Error.Fields, protocol.Problem(problem))
			}
		}
		_ = stream.SendMsg(outcome) // as above
	}
}

func (p *process) tooMuch() error {
	return p.fault(core.PluginFlooded, "sent too much at once: a result can be %d MiB, and a callback %d MiB", maxResultBytes>>20, protocol.MaxMessageBytes>>20)
}

// broken explains a stream that ended with no outcome.
func (p *process) broken(err error, deadline time.Time, limit time.Duration) error {
	switch code := status.Code(err); {
	case !time.Now().Before(deadline):
		return p.fault(core.PluginTimeout, "did not answer within %v", limit)
	case code == codes.ResourceExhausted:
		return p.tooMuch()
	case code == codes.Unavailable || code == codes.Canceled:
		return p.ended("crashed")
	}
	return p.fault(core.PluginInvalid, "broke the protocol (%v)", err)
}

// ownCodes are those that a tool may give by itself. Others would pass for the server's word on a key, a limit or a subscription.
var ownCodes = []core.Code{core.BadRequest, core.NotFound, core.Conflict}

// refusal turns a tool's error into its caller's. One that a callback was given is passed on whole.
func (p *process) refusal(said *protocol.Error, given []*core.Error) error {
	code := core.Code(said.Code)
	if i := slices.IndexFunc(given, func(e *core.Error) bool { return e.Code == code && e.Message == said.Message }); i >= 0 {
		return given[i]
	}
	safe := func(text string) string { return p.Safe(text, maxMessageBytes) }
	if !slices.Contains(ownCodes, code) {
		return core.Errorf(core.PluginFailed, "The %s plugin could not do this: %s", p.Plugin, safe(said.Message))
	}
	refusal := core.Errorf(code, "%s", safe(said.Message))
	for _, problem := range said.Fields[:min(len(said.Fields), maxProblems)] {
		refusal.Fields.Addf(safe(problem.Field), "%s", safe(problem.Message))
	}
	return refusal
}
