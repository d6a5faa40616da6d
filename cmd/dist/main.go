// Command dist builds a release: a static binary for each system, in an archive
// with the manual and the example settings, and a file of checksums.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"
)

func main() {
	version := pflag.String("version", "dev", "what claimdesk version prints")
	out := pflag.String("out", "dist", "folder for the archives")
	targets := pflag.StringSlice("targets", []string{"linux/amd64", "linux/arm64", "darwin/arm64", "darwin/amd64", "windows/amd64"}, "systems to build for")
	pflag.Parse()
	if err := release(context.Background(), *version, *out, *targets); err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

func release(ctx context.Context, version, out string, targets []string) error {
	if err := os.MkdirAll(out, 0o750); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, target := range targets {
		name, archive, err := build(ctx, version, target)
		if err == nil {
			err = os.WriteFile(filepath.Join(out, name), archive, 0o644) //nolint:gosec // to be published
		}
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join(out, name))
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), sums.Bytes(), 0o644) //nolint:gosec // to be published
}

func build(ctx context.Context, version, target string) (name string, archive []byte, err error) {
	stage, err := os.MkdirTemp("", "claimdesk-dist-")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(stage)
	system, processor, _ := strings.Cut(target, "/")
	name = fmt.Sprintf("claimdesk-%s-%s-%s", version, system, processor)
	folder := filepath.Join(stage, name)

	compile := exec.CommandContext(ctx, "go", "build", "-trimpath", "-o", folder+string(filepath.Separator), //nolint:gosec // our own arguments
		"-ldflags", "-s -w -X github.com/claimdesk/claimdesk/cmd/app.release="+version, "./cmd/claimdesk")
	compile.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+processor)
	compile.Stderr = os.Stderr
	if err := compile.Run(); err != nil {
		return "", nil, err
	}
	if err := addManual(folder); err != nil {
		return "", nil, err
	}
	var packed bytes.Buffer
	if system == "windows" {
		name, err = name+".zip", packZip(&packed, os.DirFS(stage))
	} else {
		name, err = name+".tar.gz", packTar(&packed, os.DirFS(stage))
	}
	return name, packed.Bytes(), err
}

// addManual keeps the checkout's layout, so that the manual's links work.
func addManual(folder string) error {
	errs := []error{os.CopyFS(filepath.Join(folder, "docs"), os.DirFS("docs")), os.CopyFS(filepath.Join(folder, "configs"), os.DirFS("configs"))}
	for _, file := range []string{"README.md", "CHANGELOG.md"} {
		text, err := os.ReadFile(file)                                                   //nolint:gosec // named above
		errs = append(errs, err, os.WriteFile(filepath.Join(folder, file), text, 0o644)) //nolint:gosec // to be published
	}
	sources, _ := filepath.Glob(filepath.Join(folder, "configs", "*.go")) // the pattern is well formed
	for _, source := range sources {
		errs = append(errs, os.Remove(source))
	}
	return errors.Join(errs...)
}

func packZip(to io.Writer, files fs.FS) error {
	w := zip.NewWriter(to)
	return errors.Join(w.AddFS(files), w.Close())
}

func packTar(to io.Writer, files fs.FS) error {
	compressed := gzip.NewWriter(to)
	w := tar.NewWriter(compressed)
	return errors.Join(w.AddFS(files), w.Close(), compressed.Close())
}
