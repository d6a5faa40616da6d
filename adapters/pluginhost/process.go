package pluginhost

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/go-plugin/runner"
	"google.golang.org/grpc"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/firmplugins"
	"github.com/claimdesk/claimdesk/plugins/protocol"
)

const (
	startTime = 10 * time.Second
	// exitTime is how long a process whose connection broke gets to end by itself, and so to say why.
	exitTime = time.Second
)

// process is one run of a plugin's binary.
type process struct {
	firmplugins.Launch
	child  *child
	output *output
	client *plugin.Client
	conn   *grpc.ClientConn

	launch    sync.Once
	launchErr error
	released  sync.Once

	// The Host's lock guards these.
	calls  int
	idle   *time.Timer
	blamed bool
}

func newProcess(launch firmplugins.Launch, log *slog.Logger) *process {
	p := &process{Launch: launch, child: &child{done: make(chan struct{})}}
	p.output = &output{log: log, safe: launch.Safe, kill: p.child.kill}
	p.child.output = p.output
	p.client = plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig: protocol.Handshake, Plugins: plugin.PluginSet{protocol.Name: protocol.Service{}},
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC}, AutoMTLS: true, SkipHostEnv: true, StartTimeout: startTime,
		RunnerFunc: func(_ hclog.Logger, cmd *exec.Cmd, scratch string) (runner.Runner, error) {
			p.child.env, p.child.scratch = cmd.Env, scratch
			return p.child, nil
		},
		GRPCDialOptions: []grpc.DialOption{
			grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(protocol.MaxMessageBytes)),
			grpc.WithStaticConnWindowSize(protocol.Window), grpc.WithStaticStreamWindowSize(protocol.Window),
			grpc.WithDisableRetry(), grpc.WithIdleTimeout(0),
		},
		Logger: hclog.NewNullLogger(), Stderr: &lines{to: p.output}, SyncStdout: &lines{to: p.output}, SyncStderr: &lines{to: p.output},
	})
	return p
}

func (p *process) start(path string) error {
	p.child.path = path
	// go-plugin's own limit ends at the handshake, before it has connected.
	var late atomic.Bool
	began := time.Now()
	watch := time.AfterFunc(startTime, func() { late.Store(true); p.child.kill() })
	defer watch.Stop()

	connected, err := p.client.Client()
	var dispensed any
	if err == nil {
		dispensed, err = connected.Dispense(protocol.Name)
	}
	if err == nil {
		p.conn = dispensed.(*grpc.ClientConn) //nolint:forcetypeassert // protocol.Service dispenses nothing else
		return nil
	}
	if refusal, ok := errors.AsType[*fs.PathError](err); ok && refusal.Path == path {
		return p.fault(core.PluginCrashed, "cannot be run on this machine: %v", refusal.Err)
	}
	switch {
	case p.child.ID() == "": // the server's own trouble
		return fmt.Errorf("start the %s plugin: %w", p.Plugin, err)
	case late.Load() || time.Since(began) >= startTime:
		return p.fault(core.PluginTimeout, "did not start within %v", startTime)
	case strings.Contains(err.Error(), "incompatible API version"):
		return p.fault(core.PluginInvalid, "was built with an SDK that this server cannot talk to: build it again")
	}
	return p.ended("did not start as a plugin does, by calling plugins.Serve before it prints anything")
}

// ended explains a process that no longer answers.
func (p *process) ended(what string) error {
	select {
	case <-p.child.done:
	case <-time.After(exitTime):
	}
	p.release()
	lastWords, flooded := p.output.state()
	if flooded {
		return p.fault(core.PluginFlooded, "printed over %d MiB in a minute", maxOutputBytes>>20)
	}
	return p.fault(core.PluginCrashed, "%s (%s)", what, core.JoinWords("; ", p.child.exit, lastWords))
}

func (p *process) fault(code core.Code, format string, args ...any) error {
	return &firmplugins.Fault{Code: code, Reason: p.Safe(fmt.Sprintf(format, args...), firmplugins.MaxReasonBytes)}
}

// stop may be called while the process is starting.
func (p *process) stop() {
	p.child.kill()
	p.launch.Do(func() { p.launchErr = errClosed })
	p.release()
}

// release returns once the process has ended and its output has been read. It
// kills first: go-plugin's polite request has no deadline.
func (p *process) release() {
	p.released.Do(func() {
		p.child.kill()
		p.client.Kill()
		_ = os.RemoveAll(p.child.scratch) // go-plugin leaves it if the process never started
	})
}
