package app

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/claimdesk/claimdesk/adapters/server"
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
	// MustExist keeps a mistyped folder or database from becoming a new, empty Claimdesk.
	MustExist bool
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

func (c *Config) complete() (err error) {
	if c.Clock == nil {
		c.Clock = time.Now
	}
	if c.Log == nil {
		if c.Log, err = server.NewLog(os.Stderr, cmp.Or(c.Server.LogLevel, "info"), cmp.Or(c.Server.LogFormat, "text")); err != nil {
			return err
		}
	}
	if err := c.useDomain(); err != nil {
		return err
	}
	c.PublicURL = strings.TrimRight(c.PublicURL, "/")
	u, err := url.Parse(c.PublicURL)
	if c.PublicURL != "" && (err != nil || (u.Scheme != "http" && u.Scheme != "https") || c.PublicURL != u.Scheme+"://"+u.Host) {
		return fmt.Errorf("--public-url must be a scheme and host with no path, such as https://claims.example.com, not %q", c.PublicURL)
	}
	if c.RateLimit < 0 {
		return errors.New("--rate-limit cannot be negative; 0 means no limit")
	}
	return nil
}

var domainPattern = regexp.MustCompile(`^([a-z0-9]([a-z0-9-]*[a-z0-9])?\.)+[a-z][a-z0-9-]+$`)

// useDomain makes the public address from the domain, or checks the one that was given.
func (c *Config) useDomain() error {
	domain := strings.ToLower(c.Server.Domain)
	if domain == "" {
		return nil
	}
	if !domainPattern.MatchString(domain) {
		return fmt.Errorf("--domain must be a bare name, such as claims.example.com, not %q", c.Server.Domain)
	}
	c.Server.Domain, c.PublicURL = domain, cmp.Or(c.PublicURL, "https://"+domain)
	if u, err := url.Parse(c.PublicURL); err != nil || u.Scheme != "https" || !strings.EqualFold(u.Hostname(), domain) {
		return fmt.Errorf("--public-url must be https://%s to go with --domain, or be left out", domain)
	}
	return nil
}
