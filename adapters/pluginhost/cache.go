package pluginhost

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/firmplugins"
)

// Binaries is where installed binaries are kept, for every replica.
type Binaries interface {
	CopyPluginBinary(ctx context.Context, name string, to io.Writer) error
}

// cache is this machine's copies of binaries, as NAME/SHA256. Any can be deleted.
type cache struct {
	folder string
	source Binaries
}

// verified returns the path of a copy that has the hash. One that has not is deleted, so the next launch fetches it afresh.
func (c cache) verified(ctx context.Context, name, want string) (string, error) {
	path := filepath.Join(c.folder, name, want+programSuffix)
	got, err := hashOf(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err = c.fetch(ctx, name, path); err == nil {
			got, err = hashOf(path)
		}
	}
	if err != nil || got == want {
		return path, err
	}
	_ = os.Remove(path) // if it stays, it is refused again
	return "", &firmplugins.Fault{Code: core.PluginChanged, Reason: "was not started, because its binary is not the one that was installed"}
}

func hashOf(path string) (string, error) {
	file, err := os.Open(path) //nolint:gosec // made of a checked name and a hash
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), err
}

func (c cache) fetch(ctx context.Context, name, path string) error {
	draft, err := c.write(func(to io.Writer) error { return c.source.CopyPluginBinary(ctx, name, to) })
	if err != nil {
		return err
	}
	defer os.Remove(draft)
	earlier, _ := os.ReadDir(filepath.Dir(path)) // none the first time
	for _, version := range earlier {
		if version.Name() != filepath.Base(path) {
			_ = os.Remove(filepath.Join(filepath.Dir(path), version.Name())) // it only takes up room
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

func (c cache) temporary(binary []byte) (path string, remove func(), err error) {
	path, err = c.write(func(to io.Writer) error {
		_, err := to.Write(binary)
		return err
	})
	return path, func() { _ = os.Remove(path) }, err
}

// write makes a program under a name of its own.
func (c cache) write(content func(io.Writer) error) (string, error) {
	if err := os.MkdirAll(c.folder, 0o700); err != nil {
		return "", err
	}
	file, err := os.CreateTemp(c.folder, ".draft-*"+programSuffix)
	if err != nil {
		return "", err
	}
	if err := errors.Join(content(file), file.Chmod(0o700), file.Sync(), file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return file.Name(), nil
}

// busy reports whether a program could not start because a child that was forked
// while it was being written has yet to drop its copy of the open file.
func busy(err error) bool { return errors.Is(err, syscall.ETXTBSY) }
