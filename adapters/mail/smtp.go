package mail

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/mail"
	"net/textproto"
	"strings"
	"time"

	gomail "github.com/wneessen/go-mail"

	"github.com/claimdesk/claimdesk/ports"
)

// Security is how the connection to an SMTP server is encrypted.
type Security string

// Automatic is ImplicitTLS on port 465, NoTLS to this machine, and otherwise StartTLS.
const (
	Automatic   Security = "auto"
	StartTLS    Security = "starttls"
	ImplicitTLS Security = "implicit"
	NoTLS       Security = "none"
)

const (
	implicitTLSPort = 465
	// smtpTimeout covers the whole of a message's data, so it allows for attachments on a slow line.
	smtpTimeout = 3 * time.Minute
)

// SMTP implements ports.Mailer with a connection for each mail.
type SMTP struct {
	Host     string
	Port     int
	User     string
	Password string
	Security Security
	// RootCAs is nil for the system's authorities.
	RootCAs *x509.CertPool
}

// Check refuses settings that cannot work, or that would expose the password.
func (s SMTP) Check() error {
	switch security := s.security(); {
	case security != StartTLS && security != ImplicitTLS && security != NoTLS:
		return errors.New("--smtp-tls must be auto, starttls, implicit or none")
	case net.ParseIP(s.Host) == nil && strings.ContainsAny(s.Host, ":/@ "):
		return errors.New("--smtp-host must be a bare host name, such as smtp.example.com; the port goes in --smtp-port")
	case s.Port < 1 || s.Port > 65535:
		return errors.New("--smtp-port must be from 1 to 65535")
	case (s.User == "") != (s.Password == ""):
		return errors.New("--smtp-user and --smtp-password go together: set both or neither")
	case s.Password != "" && security == NoTLS && !s.local():
		return errors.New("--smtp-tls none would send the password unencrypted: use TLS, or a relay that needs no password")
	}
	return nil
}

func (s SMTP) local() bool { return s.Host == "localhost" || net.ParseIP(s.Host).IsLoopback() }

func (s SMTP) security() Security {
	switch {
	case s.Security != Automatic:
		return s.Security
	case s.Port == implicitTLSPort:
		return ImplicitTLS
	case s.local():
		return NoTLS
	}
	return StartTLS
}

// Send implements ports.Mailer.
func (s SMTP) Send(ctx context.Context, m ports.Mail) error {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	client, err := gomail.NewClient(s.Host, s.options(ctx)...)
	if err != nil {
		return fmt.Errorf("set up the SMTP client: %w", err)
	}
	message := compose(m)
	err = client.DialAndSendWithContext(ctx, message)
	if message.IsDelivered() {
		return nil // even if the goodbye went wrong: another try would send it twice
	}
	if replyCode(err) >= 500 {
		return failure("The mail server refused it: "+err.Error(), s.Password, true)
	}
	return failure(fmt.Sprint("The mail server did not take it: ", err), s.Password, false)
}

// Greet connects and signs in, and sends nothing.
func (s SMTP) Greet(ctx context.Context) error {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	client, err := gomail.NewClient(s.Host, s.options(ctx)...)
	if err == nil {
		err = client.DialWithContext(ctx)
	}
	if err != nil {
		return failure(err.Error(), s.Password, false)
	}
	return client.Close()
}

func (s SMTP) options(session context.Context) []gomail.Option {
	config := &tls.Config{ServerName: s.Host, RootCAs: s.RootCAs, MinVersion: tls.VersionTLS12}
	dial, policy := new(net.Dialer).DialContext, gomail.NoTLS
	switch s.security() {
	case StartTLS:
		policy = gomail.TLSMandatory
	case ImplicitTLS:
		dial = (&tls.Dialer{Config: config}).DialContext
	}
	options := []gomail.Option{
		gomail.WithPort(s.Port), gomail.WithTimeout(smtpTimeout), gomail.WithTLSConfig(config), gomail.WithTLSPolicy(policy),
		// go-mail heeds a context only while dialling, and leaves the connection open when signing in fails.
		gomail.WithDialContextFunc(func(ctx context.Context, network, address string) (net.Conn, error) {
			conn, err := dial(ctx, network, address)
			if err == nil {
				context.AfterFunc(session, func() { _ = conn.Close() })
			}
			return conn, err
		}),
	}
	if s.User != "" {
		options = append(options, gomail.WithUsername(s.User), gomail.WithPassword(s.Password),
			gomail.WithOpportunisticSMTPAuth(gomail.SMTPAuthPlain, gomail.SMTPAuthLogin))
	}
	return options
}

// replyCode is the SMTP reply behind an error, or 0 if the server gave none.
func replyCode(err error) int {
	if sending, ok := errors.AsType[*gomail.SendError](err); ok {
		return sending.ErrorCode()
	}
	if reply, ok := errors.AsType[*textproto.Error](err); ok {
		return reply.Code
	}
	return 0
}

func compose(m ports.Mail) *gomail.Msg {
	message := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	message.SetMessageIDWithValue(m.MessageID)
	message.SetDateWithValue(m.Date)
	message.FromMailAddress(&mail.Address{Name: headerText(m.From.Name), Address: m.From.Address})
	if m.ReplyTo.Address != "" {
		message.ReplyToMailAddress(&mail.Address{Name: headerText(m.ReplyTo.Name), Address: m.ReplyTo.Address})
	}
	message.ToMailAddress(&mail.Address{Address: m.To})
	for _, address := range m.CC {
		message.AddCcMailAddress(&mail.Address{Address: address})
	}
	message.Subject(headerText(m.Subject))
	message.SetBodyString(gomail.TypeTextPlain, m.Body)
	for _, file := range m.Attachments {
		message.AttachReadSeeker(headerText(file.FileName), bytes.NewReader(file.Content), gomail.WithFileContentType(gomail.ContentType(file.MimeType)))
	}
	return message
}
