package firms

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"

	"golang.org/x/crypto/argon2"
)

// KeyPrefix starts every bot key.
const KeyPrefix = "ccb_"

// newKey returns a bot key with over 256 bits of chance in it.
func newKey() string { return KeyPrefix + rand.Text() + rand.Text() }

// hashKey needs no salt or stretching: a key cannot be guessed at.
func hashKey(key string) string {
	sum := sha256.Sum256([]byte(key))
	return hex.EncodeToString(sum[:])
}

// Argon2id at the cost that OWASP gives as its minimum.
const (
	argonMemoryKiB = 19 * 1024
	argonPasses    = 2
)

// hashPassword returns a PHC string, or "" for no password.
func hashPassword(password string) string {
	if password == "" {
		return ""
	}
	salt := []byte(rand.Text())
	hash := argon2.IDKey([]byte(password), salt, argonPasses, argonMemoryKiB, 1, 32)
	return fmt.Sprintf("$argon2id$v=%d$m=%d,t=%d,p=1$%s$%s", argon2.Version, argonMemoryKiB, argonPasses,
		base64.RawStdEncoding.EncodeToString(salt), base64.RawStdEncoding.EncodeToString(hash))
}
