package op

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/mail"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/claimdesk/claimdesk/core"
)

func (c *checker) scalar(f *Field, raw json.RawMessage) (json.RawMessage, error) {
	isNumber := raw[0] == '-' || (raw[0] >= '0' && raw[0] <= '9')
	switch f.Type {
	case Integer:
		n, err := strconv.ParseFloat(string(raw), 64)
		if err != nil || n != math.Trunc(n) || n < float64(f.Min) || n > float64(f.Max) {
			return nil, fmt.Errorf("must be a whole number from %d to %d", f.Min, f.Max)
		}
		return strconv.AppendInt(nil, int64(n), 10), nil
	case Number:
		if n, err := strconv.ParseFloat(string(raw), 64); err != nil || n < float64(f.Min) || n > float64(f.Max) {
			return nil, fmt.Errorf("must be a number from %d to %d", f.Min, f.Max)
		}
		return raw, nil
	case Boolean:
		if s := string(raw); s != "true" && s != "false" {
			return nil, errors.New("must be true or false")
		}
		return raw, nil
	case Money, Percent:
		s, err := unquote(raw)
		if err != nil {
			s = string(raw)
		}
		return amount(f, s)
	case Text:
		if isNumber && c.style == Loose { // a postal code or check number that a model left unquoted
			raw = Quote(string(raw))
		}
	default:
	}

	s, err := unquote(raw)
	if err != nil {
		return nil, err
	}
	if !f.Secret {
		s = strings.TrimSpace(s)
	}
	switch f.Type {
	case Choice:
		if s = strings.ToLower(s); !slices.Contains(f.Choices, s) {
			err = fmt.Errorf("must be one of %s", strings.Join(f.Choices, ", "))
		}
	case Date, Time, Moment:
		s, err = c.when(f, s)
	case File:
		s, err = file(f, s)
	default:
		s, err = text(f, s)
	}
	return Quote(s), err
}

func unquote(raw json.RawMessage) (string, error) {
	if raw[0] != '"' {
		return "", errors.New("must be a string")
	}
	errEncoding := errors.New("must be valid UTF-8")
	if !utf8.Valid(raw) {
		return "", errEncoding
	}
	if !bytes.ContainsRune(raw, '\\') {
		return string(raw[1 : len(raw)-1]), nil
	}
	var s string
	if err := json.Unmarshal(raw, &s); err != nil {
		return "", errEncoding
	}
	// The decoder turns half a surrogate pair into U+FFFD without a word.
	const replacement = string(utf8.RuneError)
	if n := strings.Count(s, replacement); n > 0 &&
		n > bytes.Count(raw, []byte(replacement))+bytes.Count(bytes.ToLower(raw), []byte(`\ufffd`)) {
		return "", errEncoding
	}
	return s, nil
}

func text(f *Field, s string) (string, error) {
	switch n := utf8.RuneCountInString(s); {
	case n > f.Max:
		return "", fmt.Errorf("can be at most %d characters, not %d", f.Max, n)
	case n < f.Min:
		return "", fmt.Errorf("must be at least %d characters", f.Min)
	case strings.ContainsRune(s, 0):
		return "", errors.New("cannot contain a NUL character")
	case !f.Multiline && strings.ContainsFunc(s, func(r rune) bool { return r != '\t' && unicode.IsControl(r) }):
		return "", errors.New("must be one line, with no control characters")
	}
	if f.Email {
		address, err := mail.ParseAddress(s)
		if err != nil || address.Address != s || !strings.Contains(s[strings.LastIndexByte(s, '@'):], ".") {
			return "", errors.New("must be one email address, such as dana@example.com")
		}
	}
	if f.State || f.Region {
		if code, ok := core.StateCode(s); ok {
			return code, nil
		}
		if f.State {
			return "", errors.New("must be a US state or territory, by code or name, such as FL or Florida")
		}
	}
	return s, nil
}

func amount(f *Field, s string) (json.RawMessage, error) {
	if f.Type == Percent {
		percent, err := core.ParsePercent(s)
		return json.RawMessage(percent.Decimal()), err
	}
	money, err := core.ParseMoney(s)
	switch {
	case err != nil:
		return nil, err
	case money < 0:
		return nil, errors.New("cannot be negative")
	case money == 0 && f.Positive:
		return nil, errors.New("must be more than zero")
	case money > core.MaxMoney:
		return nil, fmt.Errorf("must be at most %s", core.MaxMoney)
	}
	return json.RawMessage(money.Decimal()), nil
}

func (c *checker) when(f *Field, s string) (string, error) {
	stamp, err := core.ParseStamp(s, c.zone)
	if err != nil {
		return "", err
	}
	date := stamp.Moment().Date(c.zone)
	if today := core.DateOf(c.now.In(c.zone)); f.Past && date.After(today) {
		return "", fmt.Errorf("cannot be in the future: today is %s", today)
	}
	switch {
	case f.Type == Date:
		return date.String(), nil
	case f.Type == Moment:
		return string(stamp.Moment()), nil
	case stamp.DateOnly && !f.StartOfDay:
		return date.End(c.zone).Format(time.RFC3339), nil
	}
	return stamp.Time.UTC().Format(time.RFC3339Nano), nil
}

// Both alphabets are in use, and encoders wrap lines.
var standardBase64 = strings.NewReplacer("-", "+", "_", "/", "\n", "", "\r", "", " ", "")

func file(f *Field, s string) (string, error) {
	if _, payload, found := strings.Cut(s[:min(len(s), 200)], ";base64,"); found && strings.HasPrefix(s, "data:") {
		s = s[min(len(s), 200)-len(payload):]
	}
	if strings.ContainsAny(s, "-_\n\r ") {
		s = standardBase64.Replace(s)
	}
	s = strings.TrimRight(s, "=")
	if size := base64.RawStdEncoding.DecodedLen(len(s)); size > f.Max {
		return "", fmt.Errorf("holds %d bytes, but the limit is %d (%d MiB)", size, f.Max, f.Max>>20)
	}
	if data, err := base64.RawStdEncoding.DecodeString(s); err != nil || len(data) == 0 {
		return "", errors.New("must be the file's bytes in base64")
	}
	return s + strings.Repeat("=", -len(s)&3), nil
}
