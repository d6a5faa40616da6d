package op

import (
	"context"
	"encoding/json"
	"testing"
)

func TestAPluginsReplyIsOneLineOfJSON(t *testing.T) {
	for given, want := range map[string]string{"{\r\n  \"a\": \"b\\n c\"\n}\n": `{"a":"b\n c"}`, `{"a":`: ""} {
		operation := NewDynamic(Spec{Name: "some-tool", Kind: Read}, &Field{Type: Object}, nil,
			func(context.Context, json.RawMessage) (json.RawMessage, error) { return json.RawMessage(given), nil })
		var body json.RawMessage
		handle, err := operation.prepare(t.Context(), []byte("{}"))
		if err == nil {
			body, err = handle(t.Context())
		}
		if string(body) != want || (err != nil) != (want == "") {
			t.Errorf("%q gives %q, %v", given, body, err)
		}
	}
}
