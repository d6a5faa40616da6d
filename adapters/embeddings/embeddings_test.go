package embeddings_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/claimdesk/claimdesk/adapters/embeddings"
)

func TestAReplyThatCannotBeTrustedIsAnError(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{200, `{"data":[{"index":1,"embedding":[3,4]},{"index":0,"embedding":[1,2]}]}`, "[[1 2] [3 4]] <nil>"},
		{200, `{"data":[{"index":0,"embedding":[1,2]}]}`, "1 vectors for 2 texts"},
		{200, `{"data":[{"index":0,"embedding":[1]},{"index":0,"embedding":[1]}]}`, "each text one vector"},
		{200, `{"data":[{"index":0,"embedding":[1]},{"index":2,"embedding":[1]}]}`, "each text one vector"},
		{200, `{"data":[{"index":0,"embedding":[1]},{"index":1,"embedding":[1,2]}]}`, "each text one vector"},
		{200, `<html>`, "read the embeddings server's reply"},
		{401, `{"error":{"message":"Incorrect API key: hush"}}`, "answered 401"},
		{307, ``, "answered 307"},
	} {
		var paths []string
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			paths = append(paths, r.URL.RequestURI())
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(c.status)
			_, _ = w.Write([]byte(c.body))
		}))
		client, err := embeddings.New(server.URL+"/v1/embeddings?api-version=1", "small", "hush")
		if err != nil {
			t.Fatal(err)
		}
		got := fmt.Sprint(client.Embed(t.Context(), []string{"a", "b"}))
		server.Close()
		if !strings.Contains(got, c.want) || strings.Contains(got, "hush") || fmt.Sprint(paths) != "[/v1/embeddings?api-version=1]" {
			t.Errorf("%d %s, asked at %v, gave %s", c.status, c.body, paths, got)
		}
	}
}

func TestSettingsAreCheckedAtStart(t *testing.T) {
	for _, c := range [][3]string{{"localhost:11434", "small", "http or https"}, {"http://localhost:11434/v1", "", "--embeddings-model"}} {
		if _, err := embeddings.New(c[0], c[1], ""); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%v gave %v", c, err)
		}
	}
}
