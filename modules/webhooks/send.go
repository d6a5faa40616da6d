package webhooks

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

const (
	// maxUnderWay is how many requests one receiver gets at once, from all the servers together.
	maxUnderWay = 4
	// turnTime is how long a job goes on taking deliveries before it goes to the back of the queue.
	turnTime = 2 * time.Second
	// holdTime is how long a delivery is left to the job that took it.
	holdTime = 3 * answerTime
)

// JobName is the kind of job that sends deliveries.
const JobName = "send_webhooks"

// sendDue is a job for a webhook, not for one delivery. It ends at once if the
// receiver already has maxUnderWay requests, since the jobs making those look for
// more when they finish. So a slow receiver's backlog waits in the table, and holds no workers.
var sendDue = ports.JobKind[webhookRef]{
	Name: JobName, Workers: 256, MaxAttempts: 5, Timeout: holdTime,
	Backoff: func(int) time.Duration { return holdTime },
}

var sending = &op.Spec{Name: "send_webhook"}

// Worker returns what sends deliveries.
func (m *Module) Worker() ports.Worker { return sendDue.Worker(m.takeTurn) }

func (m *Module) takeTurn(ctx context.Context, job ports.Attempt, ref webhookRef) error {
	for start := time.Now(); time.Since(start) < turnTime; {
		if more, err := m.sendNext(ctx, job.Actor, ref.WebhookID); core.Is(err, core.NotFound) {
			return nil // the webhook was deleted
		} else if err != nil || !more {
			return err
		}
	}
	return m.Runner.Write(ctx, job.Actor, sending, func(ctx context.Context) error { return sendDue.Enqueue(ctx, m.Jobs, ref) })
}

// parcel is a delivery with its webhook.
type parcel struct {
	webhook  Webhook
	delivery Delivery
}

// sendNext deals with one delivery, and reports whether there was one.
func (m *Module) sendNext(ctx context.Context, actor *core.Actor, webhookID string) (bool, error) {
	var p parcel
	var found bool
	// Most jobs in a burst have nothing to do, and learn it here without taking a lock.
	if err := m.Runner.Read(ctx, actor, sending, func(ctx context.Context) (err error) {
		p, found, err = m.next(ctx, webhookID)
		return err
	}); err != nil || !found {
		return false, err
	}
	if err := m.Runner.Write(ctx, actor, sending, func(ctx context.Context) (err error) {
		if p, found, err = m.next(ctx, webhookID); err != nil || !found {
			return err
		}
		if lapsed(actor.Firm) {
			p.delivery.end(Skipped)
		} else {
			p.delivery.Status, p.delivery.NextAttemptAt = Sending, new(core.Now(ctx).Add(holdTime))
		}
		return m.Store.UpdateDelivery(ctx, &p.delivery)
	}); err != nil || p.delivery.Status != Sending || !found {
		return found, err
	}

	attempt := m.attempt(ctx, p)
	interrupted := ctx.Err() // by a shutdown, which is not the receiver's fault
	err := m.Runner.Write(context.WithoutCancel(ctx), actor, sending, func(ctx context.Context) error {
		if interrupted != nil && attempt.ResponseStatus == nil {
			released := p.delivery
			released.Status, released.NextAttemptAt = Pending, new(core.Now(ctx))
			return m.Store.UpdateDelivery(ctx, &released)
		}
		return m.record(ctx, p, attempt)
	})
	return true, errors.Join(err, interrupted)
}

// next finds a delivery that may be sent now. Those of a webhook that is off wait until it is on again.
func (m *Module) next(ctx context.Context, webhookID string) (p parcel, found bool, err error) {
	if p.webhook, err = m.Store.Get(ctx, webhookID); err != nil || !p.webhook.Enabled {
		return p, false, err
	}
	if n, err := m.Store.UnderWay(ctx, webhookID); err != nil || n >= maxUnderWay {
		return p, false, err
	}
	due, err := m.Store.NextDue(ctx, webhookID)
	if err != nil || len(due) == 0 {
		return p, false, err
	}
	p.delivery = due[0]
	return p, true, nil
}

// attempt makes one request, outside any transaction.
func (m *Module) attempt(ctx context.Context, p parcel) Attempt {
	ctx, cancel := context.WithTimeout(ctx, answerTime)
	defer cancel()
	attempt, start := Attempt{At: m.Runner.Now()}, time.Now()
	var status int
	signature, err := m.sign(p.webhook, attempt.At, p.delivery.Body)
	if err == nil {
		status, err = m.Sender.Post(ctx, p.webhook.URL, map[string]string{
			"ClaimCompass-Signature": signature,
			"ClaimCompass-Event":     string(p.delivery.Event),
			"ClaimCompass-Delivery":  p.delivery.ID,
		}, p.delivery.Body)
	}
	attempt.DurationMS = time.Since(start).Milliseconds()
	switch {
	case err == nil:
		attempt.ResponseStatus, attempt.Error = &status, judge(status)
	case ctx.Err() != nil:
		attempt.Error = fmt.Sprintf("The receiver did not answer within %.0f seconds.", answerTime.Seconds())
	default:
		attempt.Error = fmt.Sprintf("The request failed: %.300s.", err)
	}
	return attempt
}

func (m *Module) record(ctx context.Context, p parcel, attempt Attempt) error {
	w, err := m.Store.Get(ctx, p.webhook.ID)
	if err != nil {
		return err
	}
	d, err := m.Store.Delivery(ctx, p.delivery.ID)
	if err != nil || d.Version != p.delivery.Version { // another job has taken it over
		return err
	}
	wasOn := w.Enabled
	afterAttempt(&w, &d, attempt, core.Now(ctx))
	if err := m.Store.UpdateDelivery(ctx, &d); err != nil {
		return err
	}
	if d.NextAttemptAt != nil {
		// The queue rounds times, and a job that came early would find nothing due.
		if err := sendDue.EnqueueAt(ctx, m.Jobs, d.NextAttemptAt.Add(time.Millisecond), webhookRef{w.ID}); err != nil {
			return err
		}
	}
	if err := m.Store.Update(ctx, &w); err != nil || w.Enabled == wasOn {
		return err
	}
	return m.Store.MarkFirm(ctx)
}
