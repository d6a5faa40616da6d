package webhooks

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"time"
)

// Vault encrypts signing secrets. Unlike keys they cannot be hashed, since each delivery needs one.
type Vault struct{ aead cipher.AEAD }

// NewVault takes a 32-byte key.
func NewVault(key []byte) (Vault, error) {
	block, err := aes.NewCipher(key)
	if err != nil {
		return Vault{}, err
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	return Vault{aead}, err
}

// signingWebhook carries a secret, on the one occasion that it is shown.
type signingWebhook struct {
	Webhook
	Secret string `json:"secret" is:"secret"`
}

// withNewSecret needs the webhook's id, to which the sealed secret is bound.
func (v Vault) withNewSecret(w Webhook) signingWebhook {
	secret := "whsec_" + rand.Text() + rand.Text()
	w.SealedSecret = base64.StdEncoding.EncodeToString(v.aead.Seal(nil, nil, []byte(secret), []byte(w.ID))) //nolint:gosec // this AEAD makes its own nonce
	return signingWebhook{w, secret}
}

// sign returns the signature header for a body sent at a time.
func (v Vault) sign(w Webhook, at time.Time, body string) (string, error) {
	sealed, err := base64.StdEncoding.DecodeString(w.SealedSecret)
	if err != nil {
		return "", err
	}
	secret, err := v.aead.Open(nil, nil, sealed, []byte(w.ID))
	if err != nil {
		return "", errors.New("the webhook's secret was stored under another secret.key than this server's; restore that file, or rotate the secret")
	}
	mac := hmac.New(sha256.New, secret)
	mac.Write(fmt.Appendf(nil, "%d.%s", at.Unix(), body))
	return fmt.Sprintf("t=%d,v1=%x", at.Unix(), mac.Sum(nil)), nil
}
