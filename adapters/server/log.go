package server

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"regexp"
)

// NewLog returns a log whose lines carry their request's id. The level is
// debug, info, warn or error, and the format text or json.
func NewLog(to io.Writer, level, format string) (*slog.Logger, error) {
	var least slog.Level
	if least.UnmarshalText([]byte(level)) != nil {
		return nil, fmt.Errorf("--log-level must be debug, info, warn or error, not %q", level)
	}
	options := &slog.HandlerOptions{Level: least, ReplaceAttr: scrub}
	switch format {
	case "text":
		return slog.New(withID{slog.NewTextHandler(to, options)}), nil
	case "json":
		return slog.New(withID{slog.NewJSONHandler(to, options)}), nil
	}
	return nil, fmt.Errorf("--log-format must be text or json, not %q", format)
}

type withID struct{ slog.Handler }

func (h withID) Handle(ctx context.Context, record slog.Record) error {
	if id, ok := ctx.Value(idKey{}).(string); ok {
		record = record.Clone()
		record.AddAttrs(slog.String("request_id", id))
	}
	return h.Handler.Handle(ctx, record)
}

func (h withID) WithAttrs(attrs []slog.Attr) slog.Handler { return withID{h.Handler.WithAttrs(attrs)} }
func (h withID) WithGroup(name string) slog.Handler       { return withID{h.Handler.WithGroup(name)} }

// We log only ids, but an error can quote another program, such as a mail server that names a recipient.
var (
	address      = regexp.MustCompile(`\b([a-z][a-z0-9+]*://)(?:[^\s/@"]*@)?([^\s/?#"]*)[^\s"]*`)
	emailAddress = regexp.MustCompile(`[\pL\pN._%+'-]+@[\pL\pN.-]+\.\pL{2,}\b`)
	credential   = regexp.MustCompile(`\bcc[a-z]_[\w.-]+`) // bots' keys and OAuth's tokens
)

func scrub(_ []string, attr slog.Attr) slog.Attr {
	if attr.Key != "error" {
		return attr
	}
	text := address.ReplaceAllString(attr.Value.String(), "$1$2")
	text = emailAddress.ReplaceAllString(text, "[email]")
	return slog.String(attr.Key, credential.ReplaceAllString(text, "[key]"))
}
