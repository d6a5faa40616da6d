package webhooks

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"
)

// signingWebhook carries a secret, on the one occasion that it is shown.
type signingWebhook struct {
	Webhook
	Secret string `json:"secret" is:"secret"`
}

// withNewSecret needs the webhook's id, to which the sealed secret is bound.
func (m *Module) withNewSecret(w Webhook) signingWebhook {
	secret := "whsec_" + rand.Text() + rand.Text()
	w.SealedSecret = m.Vault.Seal(secret, w.ID)
	return signingWebhook{w, secret}
}

// sign returns the signature header for a body sent at a time.
func (m *Module) sign(w Webhook, at time.Time, body string) (string, error) {
	secret, err := m.Vault.Open(w.SealedSecret, w.ID)
	if err != nil {
		return "", errors.New("the webhook's secret was stored under another secret.key than this server's; restore that file, or rotate the secret")
	}
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(fmt.Appendf(nil, "%d.%s", at.Unix(), body))
	return fmt.Sprintf("t=%d,v1=%x", at.Unix(), mac.Sum(nil)), nil
}
