package oauth_test

import (
	"strings"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
)

func TestAnAppsLinksEndWithItsConnection(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		c, claim := register(t, f, nil), f.NewClaim(nil)
		document := f.Bot.Do("upload_document", args{"claim": claim, "file_name": "a.txt", "mime_type": "text/plain", "content_base64": "YQ=="}).ID()
		linksOf := func(bot *apptest.Caller) []string {
			return []string{
				strings.TrimPrefix(bot.Do("get_document_download_url", args{"document_id": document}).Str("url"), f.URL),
				strings.TrimPrefix(bot.Do("create_upload_link", args{"claim": claim}).Str("url"), f.URL),
			}
		}
		follow := func(links []string, download, upload int) {
			t.Helper()
			status(t, send(t, f.Server, "GET", links[0], ""), download)
			status(t, send(t, f.Server, "PUT", links[1]+"a.txt", links[1], "Content-Type", "text/plain"), upload)
		}
		tokens := c.connect()
		connection := f.Owner.Do("list_connected_apps", args{"bot_id": f.Bot.ID}).Str("data.0.id")
		its, anotherApps, theKeys := linksOf(c.calling(tokens)), linksOf(c.calling(c.connect())), linksOf(f.Bot.MCP())
		status(t, c.refresh(tokens), 200)
		follow(its, 200, 201)

		f.Owner.Do("disconnect_app", args{"connection_id": connection})
		follow(its, 403, 403)
		follow([]string{strings.Replace(its[0], "."+connection, "", 1), strings.Replace(its[1], "."+connection, "", 1)}, 403, 403)
		follow(anotherApps, 200, 201)
		follow(theKeys, 200, 201)
	})
}
