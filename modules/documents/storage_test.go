package documents_test

import (
	"bytes"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/documents"
)

// storedFiles lists a claim's folder, and checks that nobody else can read it.
func storedFiles(t *testing.T, f *apptest.Firm, claim string) (names []string) {
	t.Helper()
	if err := filepath.Walk(blobPath(f, claim, ""), func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		if info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		if !info.IsDir() {
			names = append(names, info.Name())
		}
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	return names
}

// It is not parallel, because it measures the whole process.
func TestTheLargestFileStreamsInConstantMemory(t *testing.T) {
	size := documents.MaxFileBytes
	if build, ok := debug.ReadBuildInfo(); ok && slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		size = 48 << 20 // copying is slow there, and this is still over twice what may be allocated
	}
	f := apptest.Shared(t)
	claim := newClaim(f)
	link := f.Bot.Do("create_upload_link", Args{"claim": claim}).Str("url")
	zeros := readerFunc(func(p []byte) (int, error) { clear(p); return len(p), nil })

	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	id := follow(t, f, http.MethodPut, link+"walkthrough.mov", io.LimitReader(zeros, int64(size))).
		Want("size_bytes", strconv.Itoa(size)).ID()
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 20<<20 {
		t.Errorf("the upload allocated %d MB", allocated>>20)
	}

	follow(t, f, http.MethodPut, link+"longer.mov", io.LimitReader(zeros, documents.MaxFileBytes+1)).Want("error.code", "too_large")
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPut, link+"announced.mov", zeros)
	if err != nil {
		t.Fatal(err)
	}
	request.ContentLength = documents.MaxFileBytes + 1
	request.Header.Set("Expect", "100-continue")
	defer func(usual http.RoundTripper) { f.Client.Transport = usual }(f.Client.Transport)
	f.Client.Transport = &http.Transport{ExpectContinueTimeout: time.Minute}
	f.Send(t, request).Want("error.code", "too_large")
	if got := storedFiles(t, f, claim); !slices.Equal(got, []string{id}) {
		t.Errorf("the folder holds %v", got)
	}
}

func onlyDayOldPendingBytesAreSwept(t *testing.T, f *apptest.Firm) {
	claim := newClaim(f)
	link := f.Bot.Do("create_upload_link", Args{"claim": claim}).Str("url")
	id := follow(t, f, http.MethodPut, link+"a.txt", strings.NewReader("Notes")).ID()
	follow(t, f, http.MethodPut, link+"a.txt", strings.NewReader("Notes")).Want("id", id) // stored, but never filed
	orphan := storedFiles(t, f, claim)[1]
	for _, name := range []string{orphan + ".18a.tmp", "unknown"} { // what a crash leaves, and what is not ours to judge
		if err := os.WriteFile(blobPath(f, claim, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	f.Settle(t)

	for _, step := range []struct {
		wait time.Duration
		want []string
	}{{23 * time.Hour, []string{id, orphan, orphan + ".18a.tmp", "unknown"}}, {2 * time.Hour, []string{id, "unknown"}}} {
		f.Clock.Advance(step.wait)
		f.RunChore(t, "sweep_uploads")
		if got := storedFiles(t, f, claim); !slices.Equal(got, step.want) {
			t.Errorf("the folder holds %v, want %v", got, step.want)
		}
	}
}

func theWrongDocumentStoreStopsStartUp(t *testing.T, f *apptest.Firm) {
	id := f.Bot.Do("upload_document", file(newClaim(f), "a.txt", "text/plain", []byte("Notes"))).ID()
	another := t.TempDir()
	if err := os.WriteFile(filepath.Join(another, "installation"), []byte(core.NewID()+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for address, want := range map[string]string{
		"file://" + t.TempDir(): "is empty",
		"file://" + another:     "another Claimdesk database",
		"/srv/documents":        "--blob-url must look like",
	} {
		config := f.Config
		config.Documents.BlobURL = address
		config.Data = app.AnyData // a second server would be refused as a replica first
		if _, err := app.Open(t.Context(), config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", address, err, want)
		}
	}
	f.Restart(t)
	if got := download(t, f, id).Body; got != "Notes" {
		t.Errorf("after a restart the document is %q", got)
	}
}

func TestDocumentsInABucket(t *testing.T) {
	// With credentials given and metadata off, the SDK has nowhere to look but the test's own server.
	for name, value := range map[string]string{
		"AWS_ACCESS_KEY_ID": "made-up", "AWS_SECRET_ACCESS_KEY": "made-up", "AWS_SESSION_TOKEN": "", "AWS_PROFILE": "",
		"AWS_EC2_METADATA_DISABLED": "true", "AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
	} {
		t.Setenv(name, value)
	}
	backend := s3mem.New()
	if err := backend.CreateBucket("claims"); err != nil {
		t.Fatal(err)
	}
	s3 := httptest.NewServer(gofakes3.New(backend).Server())
	t.Cleanup(s3.Close)
	f := apptest.NewServer(t, apptest.SQLite, func(c *app.Config) {
		c.Documents.BlobURL = "s3://claims?region=us-east-1&prefix=desk/&use_path_style=true&endpoint=" + s3.URL
	}).NewFirm(t)

	claim := newClaim(f)
	link := f.Bot.Do("create_upload_link", Args{"claim": claim}).Str("url")
	video := bytes.Repeat([]byte("\x00frame 12345"), 2<<20) // several parts
	id := follow(t, f, http.MethodPut, link+"a.mov", bytes.NewReader(video)).Want("error", "<absent>").ID()
	follow(t, f, http.MethodPut, link+"a.mov", bytes.NewReader(video)).Want("id", id)
	if download(t, f, id).Body != string(video) || download(t, f, id, "Range", "bytes=-5").Body != "12345" {
		t.Error("the download differs from the upload")
	}
	roof := f.Bot.Do("upload_document", file(claim, "b.png", "image/png", photo(t, 60, 40))).ID()
	f.Settle(t)
	wantPicture(t, follow(t, f, http.MethodGet, f.Owner.Do("get_document_thumbnail_url", ref(roof)).Str("url"), nil).Body, 60, 40)

	f.Clock.Advance(25 * time.Hour)
	f.RunChore(t, "sweep_uploads")
	listed, err := backend.ListBucket("claims", nil, gofakes3.ListBucketPage{})
	if err != nil {
		t.Fatal(err)
	}
	var keys []string
	for _, object := range listed.Contents {
		keys = append(keys, object.Key)
	}
	folder := "desk/" + f.ID + "/" + claim + "/"
	if want := []string{folder + id, folder + roof, folder + roof + "-thumbnail", "desk/installation"}; !slices.Equal(keys, want) {
		t.Errorf("the bucket holds %v, want %v", keys, want)
	}
}
