// Package mailtest runs a real SMTP server on loopback for tests.
package mailtest

import (
	"bytes"
	"crypto/tls"
	"encoding/base64"
	"io"
	"mime"
	"mime/multipart"
	"net"
	"net/mail"
	"net/netip"
	"slices"
	"sync"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
)

// The one account that a Server has.
const (
	User     = "claimdesk"
	Password = "smtp-pass-4f1c" //nolint:gosec // of a test's own server
)

// Options chooses a Server's encryption. The zero value has none.
type Options struct {
	TLS *tls.Config
	// Implicit starts TLS on connecting, in place of offering STARTTLS.
	Implicit bool
}

// Server keeps every message that it is offered.
type Server struct {
	Port int

	mu      sync.Mutex
	offered []Message
	replies []int
}

// Message is one offer of mail.
type Message struct {
	Recipients []string
	Raw        []byte
	Encrypted  bool
}

// Start returns a server on 127.0.0.1 that lasts for the test.
func Start(t testing.TB, options Options) *Server {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	s := &Server{Port: int(netip.MustParseAddrPort(listener.Addr().String()).Port())}
	server := smtp.NewServer(smtp.BackendFunc(func(conn *smtp.Conn) (smtp.Session, error) { return &session{server: s, conn: conn}, nil }))
	server.AllowInsecureAuth, server.TLSConfig = true, options.TLS
	if options.Implicit {
		listener = tls.NewListener(listener, options.TLS)
	}
	go server.Serve(listener) //nolint:errcheck // ends with Close
	t.Cleanup(func() { _ = server.Close() })
	return s
}

// Refuse answers the next messages with these codes, in turn.
func (s *Server) Refuse(codes ...int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.replies = codes
}

// Offered returns the messages so far, refused ones too, and fails the test unless there are that many.
func (s *Server) Offered(t testing.TB, want int) []Message {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.offered) != want {
		t.Fatalf("the mail server was offered %d messages, want %d", len(s.offered), want)
	}
	return slices.Clone(s.offered)
}

type session struct {
	server     *Server
	conn       *smtp.Conn
	signedIn   bool
	recipients []string
}

func (*session) AuthMechanisms() []string { return []string{sasl.Plain} }

func (s *session) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, password string) error {
		if s.signedIn = user == User && password == Password; !s.signedIn {
			return &smtp.SMTPError{Code: 535, Message: "no account has the password " + password}
		}
		return nil
	}), nil
}

func (s *session) Mail(string, *smtp.MailOptions) error {
	if !s.signedIn {
		return smtp.ErrAuthRequired
	}
	return nil
}

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	s.recipients = append(s.recipients, to)
	return nil
}

func (s *session) Data(r io.Reader) error {
	raw, err := io.ReadAll(r)
	_, encrypted := s.conn.TLSConnectionState()
	server := s.server
	server.mu.Lock()
	defer server.mu.Unlock()
	server.offered = append(server.offered, Message{Recipients: s.recipients, Raw: raw, Encrypted: encrypted})
	if len(server.replies) > 0 {
		err = &smtp.SMTPError{Code: server.replies[0], Message: "not this one"}
		server.replies = server.replies[1:]
	}
	return err
}

func (s *session) Reset()      { s.recipients = nil }
func (*session) Logout() error { return nil }

func (m Message) parse(t testing.TB) *mail.Message {
	t.Helper()
	return must[*mail.Message](t)(mail.ReadMessage(bytes.NewReader(m.Raw)))
}

// Header returns a header as a mail program would show it.
func (m Message) Header(t testing.TB, name string) string {
	t.Helper()
	return decode(t, m.parse(t).Header.Get(name))
}

// Parts returns a message's attachments by file name, and its text under "".
func (m Message) Parts(t testing.TB) map[string]string {
	t.Helper()
	message := m.parse(t)
	_, params, _ := mime.ParseMediaType(message.Header.Get("Content-Type"))
	body, boundary := message.Body, params["boundary"]
	if boundary == "" { // read as the only part of a multipart message
		boundary = "only"
		body = bytes.NewReader(slices.Concat([]byte("--only\r\n"), m.Raw, []byte("--only--\r\n")))
	}
	parts := map[string]string{}
	for reader := multipart.NewReader(body, boundary); ; {
		part, err := reader.NextPart()
		if err == io.EOF {
			return parts
		}
		var content io.Reader = must[*multipart.Part](t)(part, err)
		if part.Header.Get("Content-Transfer-Encoding") == "base64" {
			content = base64.NewDecoder(base64.StdEncoding, part)
		}
		parts[decode(t, part.FileName())] = string(must[[]byte](t)(io.ReadAll(content)))
	}
}

func decode(t testing.TB, header string) string {
	t.Helper()
	return must[string](t)(new(mime.WordDecoder).DecodeHeader(header))
}

func must[T any](t testing.TB) func(T, error) T {
	return func(value T, err error) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}
