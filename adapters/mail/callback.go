package mail

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/claimdesk/claimdesk/adapters/internal/httpapi"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// CallbackPath is where Resend posts its reports.
const CallbackPath = "/callbacks/resend"

const (
	maxCallbackBytes = 256 << 10
	// callbackLeeway bounds how long a captured report can be replayed.
	callbackLeeway = 5 * time.Minute
)

// Callback is the handler of Resend's reports, which are signed in Svix's scheme.
type Callback struct {
	Key     []byte
	Reports ports.MailReports
	Now     func() time.Time
	Log     *slog.Logger
}

// SigningKey decodes a webhook's secret as Resend shows it.
func SigningKey(secret string) ([]byte, error) {
	encoded, marked := strings.CutPrefix(secret, "whsec_")
	key, err := base64.StdEncoding.DecodeString(encoded)
	if !marked || err != nil || len(key) == 0 {
		return nil, errors.New("--resend-webhook-secret must be the webhook's signing secret, which starts with whsec_")
	}
	return key, nil
}

func (c Callback) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := c.receive(w, r); err != nil {
		httpapi.WriteError(w, r, c.Log, err)
		return
	}
	w.WriteHeader(http.StatusNoContent)
}

func (c Callback) receive(w http.ResponseWriter, r *http.Request) error {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxCallbackBytes))
	if err != nil {
		return core.Errorf(core.TooLarge, "A report must arrive whole, and be at most %d KiB.", maxCallbackBytes>>10)
	}
	if !c.signed(r.Header, body) {
		return core.Errorf(core.Unauthorized, "The signature is wrong or over five minutes old. Check --resend-webhook-secret and the server's clock.")
	}
	var event resendEvent
	if err := json.Unmarshal(body, &event); err != nil {
		return core.Errorf(core.BadRequest, "The report is not a Resend event.")
	}
	if report, matters := event.report(); matters {
		return c.Reports.Report(r.Context(), report)
	}
	return nil
}

func (c Callback) signed(header http.Header, body []byte) bool {
	timestamp := header.Get("Svix-Timestamp")
	seconds, err := strconv.ParseInt(timestamp, 10, 64)
	if err != nil || c.Now().Sub(time.Unix(seconds, 0)).Abs() > callbackLeeway {
		return false
	}
	mac := hmac.New(sha256.New, c.Key)
	mac.Write([]byte(header.Get("Svix-Id") + "." + timestamp + "."))
	mac.Write(body)
	want := []byte("v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	// There are several signatures while a secret is being replaced.
	return slices.ContainsFunc(strings.Fields(header.Get("Svix-Signature")), func(got string) bool { return hmac.Equal([]byte(got), want) })
}

type resendEvent struct {
	Type string `json:"type"`
	Data struct {
		// To is the recipients that the event is about.
		To   []string `json:"to"`
		Tags struct {
			Firm  string `json:"claimdesk_firm"`
			Email string `json:"claimdesk_email"`
		} `json:"tags"`
		Bounce     resendCause `json:"bounce"`
		Suppressed resendCause `json:"suppressed"`
		Failed     struct {
			Reason string `json:"reason"`
		} `json:"failed"`
	} `json:"data"`
}

type resendCause struct {
	Type    string `json:"type"`
	Message string `json:"message"`
}

func (e resendEvent) report() (report ports.MailReport, matters bool) {
	data := e.Data
	report = ports.MailReport{FirmID: data.Tags.Firm, EmailID: data.Tags.Email, Addresses: data.To}
	switch e.Type {
	case "email.bounced":
		// A full mailbox bounces too, but may take the next email.
		report.Status, report.Block = ports.MailBounced, data.Bounce.Type == "Permanent"
		report.Reason = cmp.Or(data.Bounce.Message, "The recipient's mail server returned it.")
	case "email.suppressed":
		report.Status, report.Block = ports.MailBounced, true
		report.Reason = cmp.Or(data.Suppressed.Message, "Resend no longer sends to this address.")
	case "email.complained":
		report.Status, report.Block, report.Reason = ports.MailComplained, true, "The recipient marked it as spam."
	case "email.failed":
		report.Status, report.Reason = ports.MailFailed, "Resend could not send it: "+data.Failed.Reason
	}
	return report, report.Status != "" && report.FirmID != ""
}
