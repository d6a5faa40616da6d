package backuptest

import (
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
)

func TestDocumentsMoveToABucketAndBack(t *testing.T) {
	// The machine's own AWS settings must play no part.
	for name, value := range map[string]string{
		"AWS_ACCESS_KEY_ID": "made-up", "AWS_SECRET_ACCESS_KEY": "made-up", "AWS_SESSION_TOKEN": "", "AWS_PROFILE": "",
		"AWS_EC2_METADATA_DISABLED": "true", "AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
	} {
		t.Setenv(name, value)
	}
	backend := s3mem.New()
	must(t, backend.CreateBucket("claims"))
	s3 := httptest.NewServer(gofakes3.New(backend).Server())
	defer s3.Close()
	f := apptest.NewServer(t, apptest.SQLite, nil).NewFirm(t)
	stored := upload(f, f.NewClaim(nil), "roof")
	// No row names this one, so only a listing can find it.
	must(t, os.WriteFile(stored+"-thumbnail", []byte("small"), 0o600))

	inBucket := empty(t, apptest.SQLite)
	inBucket.Documents.BlobURL = "s3://claims?region=us-east-1&prefix=desk/&use_path_style=true&endpoint=" + s3.URL
	_, err := app.Restore(t.Context(), inBucket, backUp(t, f.Config))
	must(t, err)
	back := strings.Replace(stored, f.Config.DataDir, restore(t, withTables(t, apptest.SQLite), backUp(t, inBucket)).DataDir, 1)
	for path, want := range map[string]string{back: "\x00roof", back + "-thumbnail": "small"} {
		if got, err := os.ReadFile(path); string(got) != want {
			t.Errorf("%s holds %q: %v", path, got, err)
		}
	}
}
