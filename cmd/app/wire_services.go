package app

import (
	"context"
	"errors"
	netmail "net/mail"
	"path/filepath"

	"github.com/gin-gonic/gin"

	"github.com/claimdesk/claimdesk/adapters/mail"
	"github.com/claimdesk/claimdesk/adapters/mcp"
	"github.com/claimdesk/claimdesk/adapters/oauth"
	"github.com/claimdesk/claimdesk/adapters/pluginhost"
	"github.com/claimdesk/claimdesk/adapters/sheets"
	"github.com/claimdesk/claimdesk/adapters/store"
	"github.com/claimdesk/claimdesk/adapters/webhook"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/modules/accounts"
	"github.com/claimdesk/claimdesk/modules/approvals"
	"github.com/claimdesk/claimdesk/modules/backups"
	"github.com/claimdesk/claimdesk/modules/connections"
	"github.com/claimdesk/claimdesk/modules/email"
	"github.com/claimdesk/claimdesk/modules/exports"
	"github.com/claimdesk/claimdesk/modules/firmplugins"
	"github.com/claimdesk/claimdesk/modules/imports"
	"github.com/claimdesk/claimdesk/modules/usage"
	"github.com/claimdesk/claimdesk/modules/webhooks"
	"github.com/claimdesk/claimdesk/ports"
)

func (w *wiring) wireWebhooks(context.Context) error {
	sender, err := webhook.New(w.config.Webhooks.Allow, w.config.Webhooks.CAFile)
	if err != nil {
		return err
	}
	module := &webhooks.Module{Store: store.Webhooks{}, Sender: sender, Vault: w.secret.vault("webhook secrets"), Jobs: w.jobs.queue, Runner: w.runner}
	w.events, w.heldEvents = module, module
	w.register(module)
	w.workers = append(w.workers, module.Worker())
	w.chores = append(w.chores, module.Chore())
	w.closers = append(w.closers, sender.Close)
	return nil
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
		Approvals: w.approvals, Events: w.events, Jobs: w.jobs.queue, Runner: w.runner,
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

func (w *wiring) wireAccounts(context.Context) error {
	w.Accounts = &accounts.Module{
		Store: store.Accounts{}, Directory: store.NewSystem(w.db), Roster: w.Firms, Actors: w.Actors, Mail: w.accountMail, Runner: w.runner,
		Key: w.secret.key("accounts"), Vault: w.secret.vault("two-step keys"), InstallationID: w.installation.ID, PublicURL: w.config.PublicURL,
	}
	w.register(w.Accounts)
	w.chores = append(w.chores, w.Accounts.Chore())
	return nil
}

func (w *wiring) wireOAuth(context.Context) (err error) {
	config := w.config.Apps
	w.connections = &connections.Module{
		Store: store.Connections{}, Directory: store.NewSystem(w.db), Bots: w.Firms, Runner: w.runner, Resource: w.config.PublicURL + mcp.Path,
	}
	w.register(w.connections)
	w.chores = append(w.chores, w.connections.Chore())
	if config.NoMCP {
		return nil
	}
	w.oauth = &oauth.Server{Connections: w.connections, Throttle: w.Accounts, OmitIssuer: config.NoIssuer, Log: w.config.Log}
	if !config.NoClientDocuments {
		w.oauth.Documents, err = oauth.NewDocuments(config.DocumentAllow, config.DocumentRoots)
	}
	return err
}

func (w *wiring) wirePlugins(context.Context) error {
	if w.config.Plugins.Idle < 0 {
		return errors.New("--plugin-idle cannot be negative")
	}
	folder, err := filepath.Abs(filepath.Join(w.config.DataDir, PluginCache)) // a plugin runs in a folder of its own
	if err != nil {
		return err
	}
	shelf := store.NewSystem(w.db)
	host := pluginhost.New(folder, shelf, w.config.Plugins.Idle, w.config.Log)
	w.closers = append(w.closers, host.Close)
	w.Plugins = &firmplugins.Module{
		Store: store.Plugins{}, Shelf: shelf, Host: host, Vault: w.secret.vault("plugin secrets"), Actors: w.Actors, Runner: w.runner, Log: w.config.Log,
	}
	w.overlay = w.Plugins.Overlay()
	w.register(w.Plugins)
	return nil
}

func (w *wiring) wireNotices(context.Context) error {
	if !w.accountMail.Configured() {
		return nil
	}
	notices := &approvals.Notices{
		Store: store.Approvals{}, Roster: w.Firms, Actors: w.Actors, Mail: w.accountMail, Runner: w.runner, PublicURL: w.config.PublicURL,
		Offers: func(member *core.Actor, name string) bool { // the dispatcher is made after the modules
			operation, err := w.Dispatcher.Catalogue().Find(name)
			return err == nil && w.Dispatcher.Offers(member, operation)
		},
	}
	w.chores = append(w.chores, notices.Chore())
	return nil
}

func (w *wiring) wireImports(context.Context) error {
	dispatcher := func() *op.Dispatcher { return w.Dispatcher }
	w.Imports = &imports.Module{
		Store: store.Imports{}, Sheets: sheets.Files{}, Blobs: w.blobs, Jobs: w.jobs.queue, Actors: w.Actors, Runner: w.runner, Dispatcher: dispatcher,
		Log: w.config.Log,
	}
	w.Exports = &exports.Module{
		Store: store.Exports{}, Sheets: sheets.Files{}, Documents: w.documents, Runner: w.runner, Dispatcher: dispatcher,
		Claims: imports.Claims.Columns(), Contacts: imports.Contacts.Columns(), Leads: imports.Leads.Columns(),
	}
	w.register(w.Imports)
	w.workers = append(w.workers, w.Imports.Worker())
	return nil
}

func (w *wiring) wireBackups(context.Context) error {
	w.register(&backups.Module{Store: store.Backups{}, Mail: w.heldMail, Events: w.heldEvents, Nightly: w.config.backsUpNightly() || w.lastServed.Nightly})
	return nil
}

func (w *wiring) wireUsage(context.Context) error {
	config := w.config.Usage
	if config.LogDays < 0 {
		return errors.New("--request-log-days cannot be negative; 0 keeps no log")
	}
	log := &usage.Log{Store: store.Usage{}, Runner: w.runner, Days: config.LogDays, Bodies: config.LogBodies, Errors: w.config.Log}
	w.observers, w.chores, w.closers = append(w.observers, log.Observe), append(w.chores, log.Chore()), append(w.closers, log.Close)
	w.register(&usage.Module{Store: store.Usage{}, Log: log, Price: config.BotPrice})
	return nil
}
