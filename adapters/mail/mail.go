// Package mail sends through an SMTP server or Resend, and hears Resend's reports.
package mail

import (
	"errors"
	"strings"

	"github.com/claimdesk/claimdesk/ports"
)

// headerText keeps a subject or name to one line. A zero-width space breaks up
// anything that a mail program would decode into words that no approver saw.
func headerText(s string) string {
	return strings.ReplaceAll(strings.Join(strings.Fields(s), " "), "=?", "=\u200b?")
}

// failure is the error for what a server said, less our credential if it quoted that.
func failure(said, credential string, permanent bool) error {
	if credential != "" {
		said = strings.ReplaceAll(said, credential, "[hidden]")
	}
	if permanent {
		return &ports.MailRefusal{Reason: said}
	}
	return errors.New(said)
}
