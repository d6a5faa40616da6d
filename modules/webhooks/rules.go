package webhooks

import (
	"fmt"
	"time"
)

const (
	maxWebhooks = 10
	answerTime  = 10 * time.Second
	historyTime = 30 * 24 * time.Hour
	// A webhook switches itself off at either of these.
	maxFailures    = 50
	maxFailingDays = 3
)

// retryWaits follow each failed attempt but the seventh, and come to 7 hours 51 minutes.
var retryWaits = []time.Duration{time.Minute, 5 * time.Minute, 15 * time.Minute, 90 * time.Minute, 2 * time.Hour, 4 * time.Hour}

// afterAttempt brings a delivery and its webhook up to date with an attempt that has just ended.
func afterAttempt(w *Webhook, d *Delivery, attempt Attempt, now time.Time) {
	d.Attempts = append(d.Attempts, attempt)
	if attempt.Error == "" {
		d.end(Delivered)
		w.forgetFailures()
		return
	}
	if made := len(d.Attempts); made > len(retryWaits) {
		d.end(Failed)
	} else {
		d.Status, d.NextAttemptAt = Pending, new(now.Add(retryWaits[made-1]))
	}

	if len(d.Attempts) == 1 { // a delivery counts once, however often it is retried
		w.FailuresInARow++
	}
	if w.FailingSince == nil {
		w.FailingSince = &now
	}
	switch {
	case !w.Enabled:
	case w.FailuresInARow >= maxFailures:
		w.switchOff(fmt.Sprintf("%d deliveries in a row failed. The last: %s", maxFailures, attempt.Error))
	case now.Sub(*w.FailingSince) >= maxFailingDays*24*time.Hour:
		w.switchOff(fmt.Sprintf("Every delivery failed for %d days. The last: %s", maxFailingDays, attempt.Error))
	}
}

func (d *Delivery) end(status Status) { d.Status, d.NextAttemptAt = status, nil }

func (w *Webhook) forgetFailures() { w.FailuresInARow, w.FailingSince = 0, nil }

func (w *Webhook) switchOff(reason string) { w.Enabled, w.DisabledReason = false, reason }

func (w *Webhook) switchOn() {
	w.Enabled, w.DisabledReason = true, ""
	w.forgetFailures()
}

// judge says what is wrong with a receiver's answer, or "" for nothing.
func judge(status int) string {
	switch status / 100 {
	case 2:
		return ""
	case 3:
		return fmt.Sprintf("The receiver answered %d, and redirects are not followed. Set the webhook to the final URL.", status)
	}
	return fmt.Sprintf("The receiver answered %d.", status)
}
