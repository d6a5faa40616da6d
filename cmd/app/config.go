package app

import (
	"log/slog"
	"time"

	"github.com/spf13/pflag"
)

// Config is a server's settings.
type Config struct {
	DataDir     string
	DatabaseURL string
	// Secret is empty for the one in the data folder. ReplaceSecret makes the database accept it in place of its own.
	Secret        string
	ReplaceSecret bool
	// PublicURL is the address that clients use. Every link is made from it.
	PublicURL string
	// TrustedProxies are the addresses and ranges whose X-Forwarded-For is believed.
	TrustedProxies []string
	RateLimit      int
	// PolicyFile adds the operator's lines to the built-in access policy.
	PolicyFile string

	Apps      AppsConfig
	Usage     UsageConfig
	Server    ServerConfig
	Backups   BackupsConfig
	Documents DocumentsConfig
	Deadlines DeadlinesConfig
	Carriers  CarriersConfig
	Mail      MailConfig
	Plugins   PluginsConfig
	Webhooks  WebhooksConfig

	Embeddings EmbeddingsConfig

	// Data says which kind of data the command may open.
	Data DataKind
	// Clock is time.Now unless a test drives it.
	Clock func() time.Time
	Log   *slog.Logger
}

// DataKind keeps sample data and a firm's records apart.
type DataKind int

// AnyData is for admin commands. It makes a new database a real one.
const (
	RealData DataKind = iota
	DemoData
	AnyData
)

// Flags declares every setting as a flag, and sets its default.
func (c *Config) Flags(flags *pflag.FlagSet) {
	flags.StringVar(&c.DataDir, "data", "claimdesk-data", "folder for the database, documents and secret")
	flags.StringVar(&c.DatabaseURL, "database-url", "", "PostgreSQL URL, in place of SQLite in the data folder")
	flags.StringVar(&c.Secret, "secret", "", "the secret that replicas share, in place of secret.key in the data folder; safer in CLAIMDESK_SECRET")
	flags.StringVar(&c.PublicURL, "public-url", "", "address that clients reach the server at, such as https://claims.example.com")
	flags.StringSliceVar(&c.TrustedProxies, "trusted-proxies", nil,
		"addresses or CIDRs of the proxies whose X-Forwarded-For is believed (default this machine, if --public-url is https)")
	flags.IntVar(&c.RateLimit, "rate-limit", 120, "calls a minute per bot; 0 for no limit")
	flags.StringVar(&c.PolicyFile, "policy", "", "file of access rules that add to the built-in ones; it is read again when it changes")
	c.Apps.flags(flags)
	c.Usage.flags(flags)
	c.Server.flags(flags)
	c.Backups.flags(flags)
	c.Documents.flags(flags)
	c.Deadlines.flags(flags)
	c.Carriers.flags(flags)
	c.Embeddings.flags(flags)
	c.Mail.flags(flags)
	c.Plugins.flags(flags)
	c.Webhooks.flags(flags)
}

// Defaults returns the settings of a server that is given no flags.
func Defaults() Config {
	var c Config
	c.Flags(pflag.NewFlagSet("", pflag.ContinueOnError))
	return c
}
