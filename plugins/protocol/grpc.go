package protocol

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/grpc/encoding"
)

// Handshake has a version that changes when an older plugin can no longer be run.
var Handshake = plugin.HandshakeConfig{ProtocolVersion: 1, MagicCookieKey: "CLAIMDESK_PLUGIN", MagicCookieValue: "tools"}

// Name is the service's name in a plugin.PluginSet.
const Name = "claimdesk.Plugin"

var callStream = grpc.StreamDesc{StreamName: "Call", ServerStreams: true, ClientStreams: true}

// Service is the plugin.GRPCPlugin of both ends. The host's has no Handle, and dispenses a *grpc.ClientConn.
type Service struct {
	plugin.NetRPCUnsupportedPlugin
	Handle func(grpc.ServerStream) error
}

// GRPCServer implements plugin.GRPCPlugin.
func (s Service) GRPCServer(_ *plugin.GRPCBroker, server *grpc.Server) error {
	call := callStream
	call.Handler = func(_ any, stream grpc.ServerStream) error { return s.Handle(stream) }
	server.RegisterService(&grpc.ServiceDesc{ServiceName: Name, Streams: []grpc.StreamDesc{call}}, nil)
	return nil
}

// GRPCClient implements plugin.GRPCPlugin.
func (Service) GRPCClient(_ context.Context, _ *plugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return conn, nil
}

// Serve answers the host's calls until it stops the process.
func Serve(handle func(grpc.ServerStream) error) {
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: Handshake, Plugins: plugin.PluginSet{Name: Service{Handle: handle}},
		Logger: hclog.New(&hclog.LoggerOptions{Level: hclog.Error}),
		GRPCServer: func(options []grpc.ServerOption) *grpc.Server {
			// The host's replies are bounded by its own limits. Workers keep their stacks between calls.
			return grpc.NewServer(append(options, grpc.MaxRecvMsgSize(1<<30), grpc.NumStreamWorkers(16), grpc.StaticConnWindowSize(Window), grpc.StaticStreamWindowSize(Window))...)
		},
	})
}

// Window is the size of flow control at both ends. Fixing it spares the pings with which gRPC would measure a local socket.
const Window = 1 << 20

// Open starts a call from the host's end.
func Open(ctx context.Context, conn *grpc.ClientConn) (grpc.ClientStream, error) {
	return conn.NewStream(ctx, &callStream, "/"+Name+"/"+callStream.StreamName, grpc.CallContentSubtype(codec{}.Name()))
}

type codec struct{}

func init() { encoding.RegisterCodec(codec{}) }

func (codec) Name() string                       { return "claimdesk-json" }
func (codec) Marshal(v any) ([]byte, error)      { return json.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return json.Unmarshal(data, v) }
