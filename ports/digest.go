package ports

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
)

// Digest returns the size of what write puts through to w, and its SHA-256 as a Document has it. It stops write when the context ends.
func Digest(ctx context.Context, w io.Writer, write func(io.Writer) error) (size int64, sum string, err error) {
	hash := sha256.New()
	err = write(io.MultiWriter(writerFunc(func(p []byte) (int, error) {
		size += int64(len(p))
		return len(p), ctx.Err()
	}), hash, w))
	return size, hex.EncodeToString(hash.Sum(nil)), err
}

// Intact reads content to its end, and reports whether it has that SHA-256.
func Intact(ctx context.Context, content io.Reader, sum string) (bool, error) {
	_, found, err := Digest(ctx, io.Discard, func(w io.Writer) error {
		_, err := io.Copy(w, content)
		return err
	})
	return found == sum, err
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }
