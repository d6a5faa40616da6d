package app

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/claimdesk/claimdesk/adapters/blob"
	"github.com/claimdesk/claimdesk/adapters/files"
	"github.com/claimdesk/claimdesk/adapters/reader"
	"github.com/claimdesk/claimdesk/adapters/store"
	"github.com/claimdesk/claimdesk/modules/documents"
)

// DocumentsFolder is where, in the data folder, documents are kept by default.
const DocumentsFolder = "documents"

// DocumentsConfig says where documents are kept.
type DocumentsConfig struct {
	// BlobURL is empty for DocumentsFolder.
	BlobURL string
	// CacheDir holds the compiled PDF engine. It is in the data folder unless set, as tests do to share one.
	CacheDir string
}

func (c *DocumentsConfig) flags(flags *pflag.FlagSet) {
	flags.StringVar(&c.BlobURL, "blob-url", "", "where to keep documents, in place of the data folder: s3://bucket?region=… or file:///folder")
}

func (w *wiring) wireDocuments(ctx context.Context) error {
	blobs, err := w.openBlobs(ctx)
	if err != nil {
		return fmt.Errorf("open the document store: %w", err)
	}
	pages := reader.New(cmp.Or(w.config.Documents.CacheDir, filepath.Join(w.config.DataDir, "cache")), reader.DefaultLimits)
	w.closers = append(w.closers, pages.Close)
	module := &documents.Module{
		Store: store.Documents{}, Blobs: blobs, Reader: pages, Jobs: w.queue, Claims: store.Claims{}, Approvals: w.approvals, Events: w.events,
		Index: w.search.Index, Actors: w.Actors, Apps: store.NewSystem(w.db), Runner: w.runner,
		PublicURL: w.config.PublicURL, LinkKey: w.secret.key("document links"),
	}
	w.documents, w.search.Pages = module, module
	w.blobs = blobs
	w.register(module)
	w.workers = append(w.workers, module.Worker())
	w.chores = append(w.chores, module.Chore())
	files.Links{Documents: module, Log: w.config.Log}.Mount(w.router)
	return nil
}

func (w *wiring) openBlobs(ctx context.Context) (blobs *blob.Store, err error) {
	if blobs, err = w.config.openBlobs(ctx); err != nil {
		return nil, err
	}
	w.closers = append(w.closers, blobs.Close)
	hasDocuments, err := store.NewSystem(w.db).HasDocuments(ctx)
	if err != nil {
		return nil, err
	}
	return blobs, blobs.Pair(ctx, w.installation.ID, hasDocuments)
}

func (c *Config) openBlobs(ctx context.Context) (*blob.Store, error) {
	if c.Documents.BlobURL != "" {
		return blob.OpenURL(ctx, c.Documents.BlobURL)
	}
	return blob.OpenFolder(filepath.Join(c.DataDir, DocumentsFolder))
}
