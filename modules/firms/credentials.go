package firms

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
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
