package mail

import (
	"crypto/x509"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/claimdesk/claimdesk/adapters/mail/mailtest"
	"github.com/claimdesk/claimdesk/ports"
)

var plain = ports.Mail{
	MessageID: "1@firm.example", From: ports.Mailbox{Name: "Firm", Address: "claims@firm.example"},
	To: "desk@carrier.example", Subject: "Hello", Body: "Hello",
}

func client(server *mailtest.Server, security Security) SMTP {
	return SMTP{Host: "127.0.0.1", Port: server.Port, User: mailtest.User, Password: mailtest.Password, Security: security}
}

func permanent(err error) bool {
	_, refused := errors.AsType[*ports.MailRefusal](err)
	return refused
}

func TestAutomaticSecurity(t *testing.T) {
	for _, c := range []struct {
		host string
		port int
		want Security
	}{
		{"smtp.example.com", 587, StartTLS}, {"smtp.example.com", 25, StartTLS}, {"smtp.example.com", 465, ImplicitTLS},
		{"192.0.2.1", 25, StartTLS}, {"localhost.example.com", 25, StartTLS},
		{"localhost", 25, NoTLS}, {"127.0.0.1", 1025, NoTLS}, {"::1", 25, NoTLS},
	} {
		if got := (SMTP{Host: c.host, Port: c.port, Security: Automatic}).security(); got != c.want {
			t.Errorf("%s port %d gets %s, want %s", c.host, c.port, got, c.want)
		}
	}
}

func TestTLS(t *testing.T) {
	certified := httptest.NewTLSServer(nil) // only for its certificate, which names 127.0.0.1
	certified.Close()
	roots := x509.NewCertPool()
	roots.AddCert(certified.Certificate())

	for _, security := range []Security{StartTLS, ImplicitTLS} {
		server := mailtest.Start(t, mailtest.Options{TLS: certified.TLS, Implicit: security == ImplicitTLS})
		smtp := client(server, security)
		if err := smtp.Send(t.Context(), plain); err == nil || !strings.Contains(err.Error(), "certificate") {
			t.Errorf("%s with an unknown authority: %v", security, err)
		}
		smtp.RootCAs = roots
		if err := smtp.Send(t.Context(), plain); err != nil || !server.Offered(t, 1)[0].Encrypted {
			t.Errorf("%s did not send encrypted: %v", security, err)
		}
	}

	bare := mailtest.Start(t, mailtest.Options{})
	if err := client(bare, StartTLS).Send(t.Context(), plain); err == nil || !strings.Contains(err.Error(), "STARTTLS") {
		t.Errorf("to a server with no TLS: %v", err)
	}
	bare.Offered(t, 0)
}

func TestWrongPasswordIsFinalAndNotRepeated(t *testing.T) {
	smtp := client(mailtest.Start(t, mailtest.Options{}), Automatic)
	smtp.Password = "mistyped-77"
	err := smtp.Send(t.Context(), plain)
	if !permanent(err) || !strings.Contains(err.Error(), "535") || strings.Contains(err.Error(), smtp.Password) {
		t.Errorf("got %v", err)
	}
}

func TestLineBreaksNeverBecomeHeaders(t *testing.T) {
	const text = "Roof\r\nBcc: other@example.com"
	server := mailtest.Start(t, mailtest.Options{})
	m := plain
	m.Subject, m.From.Name, m.ReplyTo = text+" =?UTF-8?q?hidden?=", text, ports.Mailbox{Name: text, Address: "avery@firm.example"}
	m.Attachments = []ports.MailAttachment{{FileName: text, MimeType: "text/plain", Content: []byte("x")}}
	if err := client(server, Automatic).Send(t.Context(), m); err != nil {
		t.Fatal(err)
	}
	got := server.Offered(t, 1)[0]
	if strings.Contains(string(got.Raw), "\nBcc") || len(got.Recipients) != 1 {
		t.Errorf("sent to %v:\n%s", got.Recipients, got.Raw)
	}
	if subject := got.Header(t, "Subject"); subject != "Roof Bcc: other@example.com =\u200b?UTF-8?q?hidden?=" {
		t.Errorf("the subject is %q", subject)
	}
	if e := resendEmailOf(m); strings.ContainsAny(e.Subject+e.From+e.ReplyTo[0]+e.Attachments[0].FileName, "\r\n") {
		t.Errorf("Resend would get %+v", e)
	}
}

func TestResendAnswers(t *testing.T) {
	for _, c := range []struct {
		status      int
		body        string
		sent, final bool
	}{
		{200, `{"id":"1"}`, true, false},
		{200, `<html>a proxy's page</html>`, false, false},
		{302, ``, false, false},
		{401, `{"name":"validation_error","message":"re_key is invalid"}`, false, true},
		{409, `{"name":"concurrent_idempotent_requests"}`, false, false},
		{409, `{"name":"invalid_idempotent_request"}`, false, true},
		{422, `{"name":"invalid_attachment"}`, false, true},
		{429, `{"name":"rate_limit_exceeded"}`, false, false},
		{503, `down`, false, false},
	} {
		service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(c.status)
			_, _ = w.Write([]byte(c.body))
		}))
		err := Resend{URL: service.URL, Key: "re_key"}.Send(t.Context(), plain)
		service.Close()
		if (err == nil) != c.sent || permanent(err) != c.final || (err != nil && strings.Contains(err.Error(), "re_key")) {
			t.Errorf("%d %s: got %#v", c.status, c.body, err)
		}
	}
}

// The figures are the example in Svix's guide to checking signatures by hand.
func TestSignature(t *testing.T) {
	const body, good = `{"event_type":"ping","data":{"success":true}}`, "v1,rAvfW3dJ/X/qxhsaXPOyyCGmRKsaKWcsNccKXlIktD0="
	key, err := SigningKey("whsec_plJ3nmyCDGBKInavdOK15jsl")
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		body, signature string
		late            time.Duration
		want            bool
	}{
		"as signed":       {body, good, 0, true},
		"one of several":  {body, "v1,AAAA " + good, 5 * time.Minute, true},
		"changed":         {body + " ", good, 0, false},
		"unsigned":        {body, "", 0, false},
		"stale":           {body, good, 301 * time.Second, false},
		"from the future": {body, good, -301 * time.Second, false},
	} {
		callback := Callback{Key: key, Now: func() time.Time { return time.Unix(1731705121, 0).Add(c.late) }}
		header := http.Header{"Svix-Id": {"msg_loFOjxBNrRLzqYUf"}, "Svix-Timestamp": {"1731705121"}, "Svix-Signature": {c.signature}}
		if got := callback.signed(header, []byte(c.body)); got != c.want {
			t.Errorf("%s: signed is %v", name, got)
		}
	}
}
