package plugins

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"runtime/debug"
	"sync"

	"google.golang.org/grpc"

	"github.com/claimdesk/claimdesk/plugins/protocol"
)

// The watch starts here and not in Serve, so that a plugin stuck in its own start-up also ends with its server.
func init() {
	scratch := os.Getenv(protocol.ScratchVariable)
	if scratch == "" {
		return
	}
	_ = os.Unsetenv(protocol.ScratchVariable) // programs that the plugin runs have another standard input
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		_ = os.RemoveAll(scratch) //nolint:gosec // the host made it, and nobody is left to tell
		exitWithChildren()
	}()
}

// Serve is the whole of a plugin's main function. It returns when Claimdesk stops the process.
func Serve(p Plugin) { protocol.Serve(p.handle) }

func (p Plugin) handle(stream grpc.ServerStream) error {
	var request protocol.Request
	if err := stream.RecvMsg(&request); err != nil {
		return err
	}
	host := &streamHost{stream: stream}
	last := p.answer(request, host)
	host.mu.Lock()
	defer host.mu.Unlock()
	host.ended = true
	return stream.SendMsg(last)
}

// answer survives a panic, so that the other calls in this process can finish.
func (p Plugin) answer(request protocol.Request, host *streamHost) (last protocol.Message) {
	defer func() {
		if cause := recover(); cause != nil {
			_, _ = fmt.Fprintf(log.Writer(), "panic: %v\n%s", cause, debug.Stack()) // as the runtime starts one, so that the server knows it for a fault
			last = protocol.Message{Panic: fmt.Sprint("panic: ", cause)}
		}
	}()
	var err error
	if request.Tool != "" {
		last.Result, err = p.Run(host.stream.Context(), request, host.call)
	} else if manifest, invalid := p.Manifest(); invalid != nil {
		err = &Error{Code: "bad_request", Message: "Nothing was installed: " + invalid.Error()}
	} else {
		last.Result, err = json.Marshal(manifest)
	}
	if refusal, ok := errors.AsType[*Error](err); ok {
		last.Error = refusal
	} else if err != nil {
		last.Error = &Error{Message: err.Error()}
	}
	return last
}

// streamHost makes callbacks one at a time, since each answer belongs to the last question.
type streamHost struct {
	mu     sync.Mutex
	stream grpc.ServerStream
	ended  bool
}

func (h *streamHost) call(callback protocol.Callback) (json.RawMessage, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.ended {
		return nil, errors.New("the tool has returned, so it can no longer call Claimdesk")
	}
	if err := h.stream.SendMsg(protocol.Message{Callback: &callback}); err != nil {
		return nil, err
	}
	var outcome protocol.Outcome
	if err := h.stream.RecvMsg(&outcome); err != nil {
		return nil, err
	}
	if outcome.Error != nil {
		return nil, outcome.Error
	}
	return outcome.Result, nil
}
