package server

import (
	"errors"
	"io"
	"net/http"
	"slices"
	"time"
)

// A limit on a whole request would cut off a large upload or a long export on
// a slow line. So each direction is held only to keeping moving. Failures to set
// a deadline are ignored: the connection has closed, which the read or write reports.

const (
	// slowestByte is a kilobyte a second, below which a sender is only holding a connection open.
	slowestByte = time.Millisecond
	writePiece  = 128 << 10
)

// pacedWriter gives up on a client that stops taking the response, and notes its status.
type pacedWriter struct {
	http.ResponseWriter
	connection *http.ResponseController
	stall      time.Duration
	status     int
}

func pace(w http.ResponseWriter, r *http.Request, stall time.Duration) *pacedWriter {
	paced := &pacedWriter{ResponseWriter: w, connection: http.NewResponseController(w), stall: stall, status: http.StatusOK}
	if r.Body != http.NoBody && r.ContentLength != 0 {
		_ = paced.connection.SetReadDeadline(time.Now().Add(stall)) // net/http reads a body that the route ignores
		r.Body = &pacedBody{ReadCloser: r.Body, connection: paced.connection, stall: stall, credit: stall}
	}
	return paced
}

func (w *pacedWriter) WriteHeader(status int) {
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}

func (w *pacedWriter) Write(p []byte) (written int, err error) {
	for piece := range slices.Chunk(p, writePiece) {
		_ = w.connection.SetWriteDeadline(time.Now().Add(w.stall))
		n, err := w.ResponseWriter.Write(piece)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}

func (w *pacedWriter) Flush() { _ = w.connection.Flush() }

// Unwrap is for http.ResponseController.
func (w *pacedWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// pacedBody gives up on a sender who stalls or only trickles. Waiting uses up credit, and bytes restore it.
type pacedBody struct {
	io.ReadCloser
	connection    *http.ResponseController
	stall, credit time.Duration
}

func (b *pacedBody) Read(p []byte) (int, error) {
	began := time.Now()
	_ = b.connection.SetReadDeadline(began.Add(b.credit))
	n, err := b.ReadCloser.Read(p)
	b.credit = min(b.stall, b.credit-time.Since(began)+time.Duration(n)*slowestByte)
	if errors.Is(err, io.EOF) {
		_ = b.connection.SetReadDeadline(time.Time{}) // or it would cancel slow work on a body that has all come
	}
	return n, err
}
