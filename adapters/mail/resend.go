package mail

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/claimdesk/claimdesk/ports"
)

// ResendURL is where Resend's API is.
const ResendURL = "https://api.resend.com"

// Resend implements ports.Mailer over Resend's HTTP API.
type Resend struct {
	URL string
	Key string
}

type resendEmail struct {
	From        string             `json:"from"`
	To          []string           `json:"to"`
	CC          []string           `json:"cc,omitempty"`
	ReplyTo     []string           `json:"reply_to,omitempty"`
	Subject     string             `json:"subject"`
	Text        string             `json:"text"`
	Headers     resendHeaders      `json:"headers"`
	Tags        []resendTag        `json:"tags"`
	Attachments []resendAttachment `json:"attachments,omitempty"`
}

type resendHeaders struct {
	MessageID string `json:"Message-ID"`
}

type resendTag struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

type resendAttachment struct {
	FileName string `json:"filename"`
	MimeType string `json:"content_type"`
	Content  []byte `json:"content"`
}

// resendReply has an id, or else the name and message of an error.
type resendReply struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Message string `json:"message"`
}

// A redirected POST would become a GET, whose answer says nothing of the mail.
var resendClient = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// Send implements ports.Mailer.
func (r Resend) Send(ctx context.Context, m ports.Mail) error {
	body, err := json.Marshal(resendEmailOf(m))
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.URL+"/emails", bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+r.Key)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Claimdesk")
	request.Header.Set("Idempotency-Key", m.EmailID)
	response, err := resendClient.Do(request)
	if err != nil {
		return failure("Resend could not be reached: "+err.Error(), r.Key, false)
	}
	defer response.Body.Close()

	var reply resendReply
	_ = json.NewDecoder(io.LimitReader(response.Body, 64<<10)).Decode(&reply) // a proxy's error page leaves only the status
	status := response.StatusCode
	if status/100 == 2 && reply.ID != "" {
		return nil
	}
	busy := status == http.StatusTooManyRequests || status == http.StatusRequestTimeout || reply.Name == "concurrent_idempotent_requests"
	return failure(fmt.Sprintf("Resend answered %d. %s", status, reply.Message), r.Key, status/100 == 4 && !busy)
}

func resendEmailOf(m ports.Mail) resendEmail {
	email := resendEmail{
		From: resendMailbox(m.From), To: []string{m.To}, CC: m.CC, Subject: headerText(m.Subject), Text: m.Body,
		Headers: resendHeaders{MessageID: "<" + m.MessageID + ">"},
		// Tags come back in the signed reports, which is how those find their firm.
		Tags: []resendTag{{"claimdesk_firm", m.FirmID}, {"claimdesk_email", m.EmailID}},
	}
	if m.ReplyTo.Address != "" {
		email.ReplyTo = []string{resendMailbox(m.ReplyTo)}
	}
	for _, file := range m.Attachments {
		email.Attachments = append(email.Attachments, resendAttachment{headerText(file.FileName), file.MimeType, file.Content})
	}
	return email
}

var quotedName = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "<", "", ">", "")

// resendMailbox leaves accents as they are: Resend does the encoding.
func resendMailbox(box ports.Mailbox) string {
	return `"` + headerText(quotedName.Replace(box.Name)) + `" <` + box.Address + ">"
}
