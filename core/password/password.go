// Package password hashes and checks passwords with Argon2id.
package password

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"errors"
	"fmt"
	"runtime"
	"strings"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"
)

const (
	costFormat = "m=%d,t=%d,p=1"
	keyLength  = 32
)

type cost struct{ memoryKiB, passes uint32 }

// current is the cost that OWASP gives as its minimum. Each hash names its own, so this can rise.
var current = cost{memoryKiB: 19 * 1024, passes: 2}

// slots keeps a flood of sign-ins from taking all the memory, or every processor.
var slots = make(chan struct{}, max(1, runtime.GOMAXPROCS(0)/2))

func (c cost) derive(ctx context.Context, password string, salt []byte) (string, error) {
	select {
	case slots <- struct{}{}:
		defer func() { <-slots }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	// Keyboards differ in how they spell an accented letter.
	key := argon2.IDKey([]byte(norm.NFKC.String(password)), salt, c.passes, c.memoryKiB, 1, keyLength)
	return fmt.Sprintf("$argon2id$v=%d$"+costFormat+"$%s$%s", argon2.Version, c.memoryKiB, c.passes,
		base64.RawStdEncoding.EncodeToString(salt), base64.RawStdEncoding.EncodeToString(key)), nil
}

// Hash returns a PHC string, or "" for no password.
func Hash(ctx context.Context, password string) (string, error) {
	if password == "" {
		return "", nil
	}
	return current.derive(ctx, password, []byte(rand.Text()))
}

// Matches reports whether the hash is the password's. Nothing matches an empty
// hash, but the answer takes as long, so it does not tell who has an account.
func Matches(ctx context.Context, hash, password string) (bool, error) {
	c, salt := current, []byte(rand.Text())
	if hash != "" {
		parts := strings.Split(hash, "$")
		if len(parts) != 6 {
			return false, errors.New("a stored password hash is not a PHC string")
		}
		_, err := fmt.Sscanf(parts[3], costFormat, &c.memoryKiB, &c.passes)
		if err == nil {
			salt, err = base64.RawStdEncoding.DecodeString(parts[4])
		}
		if err != nil {
			return false, fmt.Errorf("read a stored password hash: %w", err)
		}
	}
	derived, err := c.derive(ctx, password, salt)
	return err == nil && subtle.ConstantTimeCompare([]byte(derived), []byte(hash)) == 1, err
}
