package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/claimdesk/claimdesk/adapters/server"
	"github.com/claimdesk/claimdesk/adapters/store"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/email"
)

// Verdict is how a check came out.
type Verdict string

// Noteworthy is for what works, or could not be checked, but may not be what the operator meant.
const (
	Healthy    Verdict = "ok"
	Noteworthy Verdict = "note"
	Failing    Verdict = "FAIL"
)

// Finding is the outcome of one check.
type Finding struct {
	Check   string
	Verdict Verdict
	Detail  string
}

const checkTime = 15 * time.Second

// doctor opens each part by itself, so that one failure hides no other, and never migrates.
type doctor struct {
	config Config
	db     *store.DB
	// system is nil unless the database is sound.
	system       *store.System
	installation store.Installation
	served       store.Served
	secret       secret
}

// Doctor checks a server's set-up, whether or not it is running.
func Doctor(ctx context.Context, config Config) iter.Seq[Finding] {
	return func(yield func(Finding) bool) {
		config.Data = AnyData
		if err := config.complete(); err != nil {
			yield(Finding{"settings", Failing, err.Error()})
			return
		}
		d := &doctor{config: config}
		defer func() {
			if d.db != nil {
				_ = d.db.Close() // it changed nothing
			}
		}()
		for _, check := range []struct {
			name string
			run  func(context.Context) (Verdict, string)
		}{{"database", d.database}, {"secret", d.checkSecret}, {"replicas", d.replicas}, {"storage", d.storage}, {"mail", d.mail}, {"public address", d.address}} {
			limited, cancel := context.WithTimeout(ctx, checkTime)
			verdict, detail := check.run(limited)
			if cancel(); !yield(Finding{check.name, verdict, strings.Join(strings.Fields(detail), " ")}) {
				return
			}
		}
	}
}

const needsDatabase = "not checked, since that needs the database"

func (d *doctor) database(ctx context.Context) (Verdict, string) {
	kind := "PostgreSQL"
	if d.config.DatabaseURL == "" {
		kind = filepath.Join(d.config.DataDir, DatabaseFile)
		if _, err := os.Stat(kind); err != nil {
			return Failing, fmt.Sprintf("%v: give the server's --data or --database-url, and start it once", err)
		}
	}
	var err error
	if d.db, err = d.config.openDatabase(ctx); err != nil {
		return Failing, err.Error()
	}
	system := store.NewSystem(d.db)
	if d.installation, err = system.Installation(ctx); err != nil {
		return Failing, fmt.Sprintf("%s answers, but no server has set it up: %v", kind, err)
	}
	firms, err := system.FirmIDs(ctx)
	if err == nil {
		d.served, err = system.LastServed(ctx)
	}
	if err == nil {
		err = system.Examine(ctx)
	}
	if err != nil {
		return Failing, fmt.Sprintf("%s: %v", kind, err)
	}
	d.system = system
	return Healthy, fmt.Sprintf("%s can be read and written. Firms: %d", kind, len(firms))
}

func (d *doctor) checkSecret(ctx context.Context) (Verdict, string) {
	if d.system == nil {
		return Noteworthy, needsDatabase
	}
	var err error
	if d.secret, err = d.config.agreedSecret(ctx, d.system); err != nil {
		return Failing, err.Error()
	}
	return Healthy, "it is the one that the database was set up with"
}

func (d *doctor) replicas(ctx context.Context) (Verdict, string) {
	if d.system == nil {
		return Noteworthy, needsDatabase
	}
	setups, err := d.db.Setups(ctx)
	if err = cmp.Or(err, disagreement(setups)); err != nil {
		return Failing, err.Error()
	}
	return Healthy, "no running servers differ in their documents, rule packs or policy"
}

func (d *doctor) storage(ctx context.Context) (Verdict, string) {
	if d.system == nil {
		return Noteworthy, needsDatabase
	}
	place, err := d.config.documentsPlace()
	if err == nil {
		err = d.probeStorage(ctx)
	}
	if err != nil {
		return Failing, fmt.Sprintf("%s: %v", place, err)
	}
	return Healthy, place + " kept a test file and gave it back"
}

func (d *doctor) probeStorage(ctx context.Context) (err error) {
	tidy := d.config.tidier()
	defer func() { err = errors.Join(err, tidy()) }()
	const expectMark = true // so that a store which is not the server's is left as it is
	blobs, err := d.config.openBlobs(ctx, d.installation.ID, expectMark)
	if err != nil {
		return err
	}
	defer blobs.Close()
	key := "doctor-" + core.NewID()
	if err := blobs.Put(ctx, key, strings.NewReader(key)); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, blobs.Delete(ctx, key)) }()
	file, err := blobs.Open(ctx, key)
	if err != nil {
		return err
	}
	defer file.Close()
	text, err := io.ReadAll(file)
	if err == nil && string(text) != key {
		err = errors.New("a test file came back changed")
	}
	return err
}

func (d *doctor) mail(ctx context.Context) (Verdict, string) {
	switch setup, _, err := d.config.Mail.choose(d.installation.Demo); {
	case err != nil:
		return Failing, err.Error()
	case setup.Transport == email.SMTP:
		if err := d.config.Mail.SMTP.Greet(ctx); err != nil {
			return Failing, fmt.Sprintf("%s: %v", d.config.Mail.SMTP.Host, err)
		}
		return Healthy, d.config.Mail.SMTP.Host + " accepts our connection and account"
	case setup.Transport == email.Resend:
		return Noteworthy, "Resend is set up. Only sending shows that its key works: use the test under Settings, Email"
	case setup.Transport == email.LocalOutbox:
		return Noteworthy, "mail is kept in the outbox, and none is sent"
	case d.served.Mail.Transport != "" && d.served.Mail.Transport != email.NoTransport:
		return Noteworthy, "not checked: the server has mail settings that this command was not given"
	}
	return Noteworthy, "none is set up, so no invitation, reset or claim email is sent. See --smtp-host and --resend-api-key"
}

func (d *doctor) address(ctx context.Context) (Verdict, string) {
	address := cmp.Or(d.config.PublicURL, d.served.PublicURL)
	if address == "" {
		return Noteworthy, "not checked: give --public-url or --domain"
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address+healthPath, nil)
	if err != nil {
		return Failing, err.Error()
	}
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return Failing, fmt.Sprintf("%v. Is the server running, does the name point at it, and is the port open?", err)
	}
	defer response.Body.Close()
	switch mark := response.Header.Get(markHeader); {
	case mark == "" || (d.secret != "" && mark != d.secret.mark(publicMark)):
		return Failing, fmt.Sprintf("%s answers (%s), but it is not this Claimdesk", address, response.Status)
	case response.StatusCode != http.StatusOK:
		return Failing, fmt.Sprintf("%s is not ready: %s", address, response.Status)
	case response.TLS == nil:
		return Noteworthy, address + " answers, but claude.ai and phones need a public HTTPS address. See --domain"
	}
	certificate := response.TLS.PeerCertificates[0]
	until := certificate.NotAfter.Format(time.DateOnly)
	if server.Overdue(certificate.NotBefore, certificate.NotAfter) {
		return Failing, fmt.Sprintf("%s answers, but its certificate has not been renewed and expires on %s", address, until)
	}
	return Healthy, fmt.Sprintf("%s answers, with a certificate that is good until %s", address, until)
}
