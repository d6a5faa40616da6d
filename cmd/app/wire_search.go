package app

import (
	"context"
	"errors"

	"github.com/spf13/pflag"

	"github.com/claimdesk/claimdesk/adapters/embeddings"
	"github.com/claimdesk/claimdesk/adapters/store"
	"github.com/claimdesk/claimdesk/modules/search"
)

// EmbeddingsConfig names the server that search by meaning sends text to. With no URL, nothing is sent.
type EmbeddingsConfig struct {
	URL, Model, Key string
}

func (c *EmbeddingsConfig) flags(flags *pflag.FlagSet) {
	flags.StringVar(&c.URL, "embeddings-url", "", "OpenAI-compatible API that every firm's notes and documents are sent to, for search by meaning")
	flags.StringVar(&c.Model, "embeddings-model", "", "embedding model to ask that API for")
	flags.StringVar(&c.Key, "embeddings-key", "", "key of that API, if it needs one")
}

// wireSearch comes before the modules that tell the index of their changes.
func (w *wiring) wireSearch(context.Context) (err error) {
	index := &search.Index{Store: store.Search{}, Vectors: store.Search{}, Jobs: w.queue, Runner: w.runner}
	w.search = &search.Module{Store: store.Search{}, Claims: store.Claims{}, Index: index, PublicURL: w.config.PublicURL, Log: w.config.Log}
	w.watchers = append(w.watchers, index)

	switch c := w.config.Embeddings; {
	case c.URL != "":
		index.Embedder, err = embeddings.New(c.URL, c.Model, c.Key)
		w.workers, w.chores = append(w.workers, index.Worker()), append(w.chores, index.Chore())
	case c.Model != "":
		err = errors.New("--embeddings-model needs --embeddings-url")
	}
	return err
}
