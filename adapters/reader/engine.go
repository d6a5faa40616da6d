package reader

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

const wasmPageBytes = 64 << 10

// engine is PDFium, compiled from WebAssembly. It sees no files and no network,
// and each PDF gets a new instance with memory of its own.
type engine struct {
	dir    string
	memory uint32

	mu    sync.Mutex
	cache wazero.CompilationCache
	pool  pdfium.Pool
}

// compiling makes a second engine in one process wait for the cache, and not do the same work beside the first.
var compiling sync.Mutex

// start compiles the engine the first time, which takes seconds unless the cache on disk has it.
func (e *engine) start() (pdfium.Pool, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.pool != nil {
		return e.pool, nil
	}
	compiling.Lock()
	defer compiling.Unlock()
	cache, err := wazero.NewCompilationCacheWithDir(e.dir)
	if err != nil {
		return nil, fmt.Errorf("open the PDF engine's cache: %w", err)
	}
	pool, err := webassembly.Init(webassembly.Config{
		MaxTotal: maxOpen, Stdout: io.Discard, Stderr: io.Discard,
		FSConfig: wazero.NewFSConfig(), // the default mounts the host's root
		RuntimeConfig: wazero.NewRuntimeConfig().
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithCompilationCache(cache).
			WithMemoryLimitPages(e.memory / wasmPageBytes).
			WithCloseOnContextDone(true),
	})
	if err != nil {
		return nil, errors.Join(fmt.Errorf("start the PDF engine (its cache in %s is safe to delete): %w", e.dir, err), cache.Close(context.Background()))
	}
	e.cache, e.pool = cache, pool
	return pool, nil
}

func (e *engine) close() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.pool == nil {
		return nil
	}
	return errors.Join(e.pool.Close(), e.cache.Close(context.Background()))
}
