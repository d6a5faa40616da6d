// Package vault encrypts the secrets that cannot be hashed, because they are needed again.
package vault

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/base64"
)

// Vault seals with AES-256-GCM, under one key.
type Vault struct{ aead cipher.AEAD }

// New returns a vault.
func New(key [32]byte) Vault {
	block, _ := aes.NewCipher(key[:])              // fails only on a key of another length
	aead, _ := cipher.NewGCMWithRandomNonce(block) // and this on another cipher
	return Vault{aead}
}

// Seal returns text to store. It opens only for the same owner, so it cannot be moved to another row.
func (v Vault) Seal(secret, owner string) string {
	return base64.StdEncoding.EncodeToString(v.aead.Seal(nil, nil, []byte(secret), []byte(owner))) //nolint:gosec // this AEAD makes its own nonce
}

// Open fails on what was sealed under another key, or for another owner.
func (v Vault) Open(sealed, owner string) (string, error) {
	secret, err := base64.StdEncoding.DecodeString(sealed)
	if err == nil {
		secret, err = v.aead.Open(nil, nil, secret, []byte(owner))
	}
	return string(secret), err
}
