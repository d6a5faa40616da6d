package app

import (
	"context"
	"errors"
	netmail "net/mail"

	"github.com/gin-gonic/gin"
	"github.com/spf13/pflag"

	"github.com/claimdesk/claimdesk/adapters/mail"
	"github.com/claimdesk/claimdesk/adapters/store"
	"github.com/claimdesk/claimdesk/modules/email"
	"github.com/claimdesk/claimdesk/ports"
)

// MailConfig is how email leaves the server. With none of it set, none does.
type MailConfig struct {
	From                string
	SMTP                mail.SMTP
	Resend              mail.Resend
	ResendWebhookSecret string
	// Outbox keeps all email on the server, whatever else is set.
	Outbox bool
}

func (c *MailConfig) flags(flags *pflag.FlagSet) {
	flags.StringVar(&c.From, "mail-from", "", "address that email is sent from, under each firm's name")
	flags.BoolVar(&c.Outbox, "mail-outbox", false, "keep email in a local outbox and send none, for trials")
	flags.StringVar(&c.SMTP.Host, "smtp-host", "", "SMTP server to send email through")
	flags.IntVar(&c.SMTP.Port, "smtp-port", 587, "its port")
	flags.StringVar(&c.SMTP.User, "smtp-user", "", "its user name")
	flags.StringVar(&c.SMTP.Password, "smtp-password", "", "its password; safer in CLAIMDESK_SMTP_PASSWORD")
	flags.StringVar((*string)(&c.SMTP.Security), "smtp-tls", string(mail.Automatic), "starttls, implicit or none; auto requires TLS except to this machine")
	flags.StringVar(&c.Resend.Key, "resend-api-key", "", "send email through Resend; safer in CLAIMDESK_RESEND_API_KEY")
	flags.StringVar(&c.ResendWebhookSecret, "resend-webhook-secret", "", "signing secret of Resend's bounce reports; safer in CLAIMDESK_RESEND_WEBHOOK_SECRET")
	c.Resend.URL = mail.ResendURL
}

// choose returns the way that mail leaves, and its adapter if it has one.
func (c *MailConfig) choose(demo bool) (setup email.Setup, mailer ports.Mailer, err error) {
	smtp, resend := c.SMTP.Host != "", c.Resend.Key != ""
	switch from, unreadable := netmail.ParseAddress(c.From); {
	case demo || c.Outbox:
		setup = email.Setup{Transport: email.LocalOutbox, From: "outbox@claimdesk.invalid"}
	case smtp && resend:
		err = errors.New("set --smtp-host or --resend-api-key, not both")
	case !smtp && !resend:
		setup = email.Setup{Transport: email.NoTransport}
	case unreadable != nil || from.Address != c.From:
		err = errors.New("sending email needs --mail-from, as a bare address such as claims@example.com")
	case smtp:
		setup, mailer, err = email.Setup{Transport: email.SMTP, From: c.From}, c.SMTP, c.SMTP.Check()
	default:
		setup, mailer = email.Setup{Transport: email.Resend, From: c.From, HearsBounces: c.ResendWebhookSecret != ""}, c.Resend
	}
	return setup, mailer, err
}

func (w *wiring) wireEmail(context.Context) (err error) {
	module := &email.Module{
		Store: store.Emails{}, Claims: store.Claims{}, Documents: w.documents, Firms: w.Firms, Actors: w.Actors,
		Approvals: w.approvals, Events: w.events, Jobs: w.queue, Runner: w.runner,
	}
	if module.Setup, module.Mailer, err = w.config.Mail.choose(w.config.Data == DemoData || w.installation.Demo); err != nil {
		return err
	}
	if served := w.lastServed.Mail; module.Setup.Transport == email.NoTransport && served.Transport != "" {
		module.Setup = email.Setup{Transport: served.Transport, From: served.From} // the server does the sending
	}
	w.mail = module.Setup
	module.Vault = w.secret.vault("account mail")
	if module.Setup.HearsBounces {
		key, err := mail.SigningKey(w.config.Mail.ResendWebhookSecret)
		if err != nil {
			return err
		}
		w.router.POST(mail.CallbackPath, gin.WrapH(mail.Callback{Key: key, Reports: module, Now: w.config.Clock, Log: w.config.Log}))
	}
	w.accountMail, w.heldMail = module, module
	w.register(module)
	w.workers = append(w.workers, module.Worker())
	return nil
}
