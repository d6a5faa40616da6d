package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestOnlyARightAnswerIsTimed(t *testing.T) {
	const record = `{"id":"1","assignee_name":"Avery"}`
	for name, c := range map[string]struct {
		status  int
		records string
		right   bool
	}{
		"the same rows":           {http.StatusOK, record + "," + record, true},
		"a long reply, in chunks": {http.StatusOK, record + strings.Repeat(" ", 100_000) + "," + record, true},
		"too few":                 {http.StatusOK, record, false},
		"too many":                {http.StatusOK, record + "," + record + "," + record, false},
		"a field missing":         {http.StatusOK, `{"assignee_name":"Avery"},` + record, false},
		"a refusal":               {http.StatusForbidden, record + "," + record, false},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, _ *http.Request) {
			out.WriteHeader(c.status)
			fmt.Fprintf(out, `{"items":[%s]}`, c.records)
		}))
		request, err := postJSON(t.Context(), server.URL, nil)
		if err != nil {
			t.Fatal(err)
		}
		_, err = pocketBaseReplies.checked(request, question{job: listJob, rows: 2, like: gjson.Parse(record)})()
		if (err == nil) != c.right {
			t.Errorf("%s: got %v", name, err)
		}
		server.Close()
	}
}
