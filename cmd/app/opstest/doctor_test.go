package opstest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/claimdesk/claimdesk/adapters/mail/mailtest"
	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
)

func TestTheDoctorNamesWhatIsWrong(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		smtp := mailtest.Start(t, mailtest.Options{})
		stranger := httptest.NewServer(http.NotFoundHandler())
		defer stranger.Close()
		examine := func(change func(*app.Config)) (report string) {
			config := f.Config
			config.Mail.From, config.Mail.SMTP.Host, config.Mail.SMTP.Port = "claims@example.com", "127.0.0.1", smtp.Port
			config.Mail.SMTP.User, config.Mail.SMTP.Password = mailtest.User, mailtest.Password
			change(&config)
			for finding := range app.Doctor(t.Context(), config) {
				report += fmt.Sprintf("%s %s: %s\n", finding.Verdict, finding.Check, finding.Detail)
			}
			return report
		}

		mentions(t, examine(func(*app.Config) {}), "ok database", "ok secret", "ok storage", "ok mail", "note public address: "+f.URL+" answers")
		mentions(t, examine(func(c *app.Config) {
			c.Secret, c.Documents.BlobURL, c.Mail.SMTP.Password, c.PublicURL = strings.Repeat("x", 32), "file://"+t.TempDir(), "wrong", stranger.URL
		}), "ok database", "FAIL secret", "FAIL storage", "FAIL mail", "FAIL public address", "not this Claimdesk")
		stranger.Close()
		mentions(t, examine(func(c *app.Config) { c.DataDir, c.DatabaseURL, c.PublicURL = t.TempDir(), "", stranger.URL }),
			"FAIL database", "note storage", "ok mail", "Is the server running")
		smtp.Offered(t, 0)
	})
}
