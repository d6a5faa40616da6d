package app

import (
	"crypto/x509"
	"fmt"
	"net/http"
	"time"

	"github.com/spf13/pflag"

	"github.com/claimdesk/claimdesk/adapters/mail"
	"github.com/claimdesk/claimdesk/adapters/reader"
	"github.com/claimdesk/claimdesk/adapters/server"
	"github.com/claimdesk/claimdesk/core"
)

// ServerConfig is how the server meets the network and its operator.
type ServerConfig struct {
	// Domain turns HTTPS on.
	Domain        string
	ACMEDirectory string
	// ACMEClient is nil unless a test has an authority of its own to trust.
	ACMEClient   *http.Client
	RedirectAddr string
	MetricsAddr  string
	LogLevel     string
	LogFormat    string
}

func (c *ServerConfig) flags(flags *pflag.FlagSet) {
	flags.StringVar(&c.Domain, "domain", "", "serve HTTPS at this name, with a certificate that renews itself; this accepts the certificate authority's terms")
	flags.StringVar(&c.ACMEDirectory, "acme-directory", server.LetsEncrypt, "certificate authority for --domain")
	flags.StringVar(&c.RedirectAddr, "redirect-addr", ":80", "with --domain, where to send plain HTTP on to HTTPS; off for nowhere")
	flags.StringVar(&c.MetricsAddr, "metrics-addr", "", "address to serve Prometheus metrics on, with no password, such as 127.0.0.1:9464")
	flags.StringVar(&c.LogLevel, "log-level", "info", "debug (every request), info (refused and slow ones), warn or error")
	flags.StringVar(&c.LogFormat, "log-format", "text", "text or json")
}

// AppsConfig says how AI apps reach the server.
type AppsConfig struct {
	// NoMCP turns off the MCP endpoint, and OAuth with it.
	NoMCP bool
	// Origins are other sites whose pages may call MCP.
	Origins           []string
	NoIssuer          bool
	NoClientDocuments bool

	// DocumentAllow and DocumentRoots let a test serve client documents itself.
	DocumentAllow []string
	DocumentRoots *x509.CertPool
}

func (c *AppsConfig) flags(flags *pflag.FlagSet) {
	flags.BoolVar(&c.NoMCP, "no-mcp", false, "turn MCP, OAuth and their discovery off for every firm")
	flags.StringSliceVar(&c.Origins, "mcp-origins", nil, "other sites whose pages may call MCP, comma-separated, such as https://agent.example.com")
	flags.BoolVar(&c.NoIssuer, "oauth-no-iss", false, "leave iss out of OAuth's answers, for clients that fail on it")
	flags.BoolVar(&c.NoClientDocuments, "oauth-no-client-documents", false, "never fetch an app's metadata document, so that apps register instead")
}

// UsageConfig is how bots' use is priced and logged.
type UsageConfig struct {
	// BotPrice is a month of one bot on the statement.
	BotPrice core.Money
	LogDays  int
	// LogBodies keeps the start of each request and reply, and so clients' data.
	LogBodies bool
}

func (c *UsageConfig) flags(flags *pflag.FlagSet) {
	flags.Var((*priceFlag)(&c.BotPrice), "bot-price", "dollars a month per active bot, on the statement in Settings")
	flags.IntVar(&c.LogDays, "request-log-days", 30, "days that bots' calls stay in the request log; 0 keeps no log")
	flags.BoolVar(&c.LogBodies, "request-log-bodies", false, "also log the first 4 KB of each call's input and reply, with secrets removed")
}

// priceFlag reads dollars from the command line.
type priceFlag core.Money

func (p *priceFlag) String() string { return core.Money(*p).Decimal() }
func (*priceFlag) Type() string     { return "price" }

func (p *priceFlag) Set(text string) error {
	price, err := core.ParseMoney(text)
	if err == nil && (price < 0 || price > core.MaxMoney) {
		err = fmt.Errorf("must be from 0 to %s", core.MaxMoney)
	}
	*p = priceFlag(price)
	return err
}

// BackupsConfig is where nightly backups go, and how many stay.
type BackupsConfig struct {
	Dir  string
	Keep uint16
}

func (c *BackupsConfig) flags(flags *pflag.FlagSet) {
	flags.StringVar(&c.Dir, "backup-dir", "", "folder for nightly backups, in place of the data folder; with PostgreSQL, setting it turns them on")
	flags.Uint16Var(&c.Keep, "backup-keep", 7, "nightly backups to keep; 0 takes none")
}

// DocumentsConfig says where documents are kept.
type DocumentsConfig struct {
	// BlobURL is empty for DocumentsFolder.
	BlobURL string
	// Reader is nil unless tests share one, whose PDF engine is slow to start.
	Reader *reader.Reader
}

func (c *DocumentsConfig) flags(flags *pflag.FlagSet) {
	flags.StringVar(&c.BlobURL, "blob-url", "", "where to keep documents, in place of the data folder: s3://bucket?region=… or file:///folder")
}

// DeadlinesConfig says where the operator's own rule packs are.
type DeadlinesConfig struct {
	RulesDir string
}

func (c *DeadlinesConfig) flags(flags *pflag.FlagSet) {
	flags.StringVar(&c.RulesDir, "rules", "", "folder of deadline rule packs (YAML) that add to or replace the built-in ones")
}

// CarriersConfig holds the settings of the carrier directory.
type CarriersConfig struct {
	// File adds to the built-in directory.
	File string
}

func (c *CarriersConfig) flags(flags *pflag.FlagSet) {
	flags.StringVar(&c.File, "carriers", "", "CSV file of insurers to add to the built-in directory")
}

// EmbeddingsConfig names the server that search by meaning sends text to. With no URL, nothing is sent.
type EmbeddingsConfig struct {
	URL, Model, Key string
}

func (c *EmbeddingsConfig) flags(flags *pflag.FlagSet) {
	flags.StringVar(&c.URL, "embeddings-url", "", "OpenAI-compatible API that every firm's notes and documents are sent to, for search by meaning")
	flags.StringVar(&c.Model, "embeddings-model", "", "embedding model to ask that API for")
	flags.StringVar(&c.Key, "embeddings-key", "", "key of that API, if it needs one")
}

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

// PluginsConfig says how plugins' processes are run.
type PluginsConfig struct {
	// Idle is how long a process is kept after its last call.
	Idle time.Duration
}

func (c *PluginsConfig) flags(flags *pflag.FlagSet) {
	flags.DurationVar(&c.Idle, "plugin-idle", 5*time.Minute, "how long a plugin's process is kept after its last call")
}

// WebhooksConfig widens where webhooks may go, for receivers on the operator's own network.
type WebhooksConfig struct {
	// Allow holds CIDRs that are allowed besides public addresses.
	Allow []string
	// CAFile holds PEM certificates that are trusted besides the system's.
	CAFile string
}

func (c *WebhooksConfig) flags(flags *pflag.FlagSet) {
	flags.StringSliceVar(&c.Allow, "webhook-allow", nil, "private ranges that webhooks may reach, as comma-separated CIDRs")
	flags.StringVar(&c.CAFile, "webhook-ca-file", "", "PEM file of further certificate authorities to trust for webhook receivers")
}
