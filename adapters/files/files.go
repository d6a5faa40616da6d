// Package files serves signed links: downloads, thumbnails, uploads and the drop page.
package files

import (
	"context"
	"log/slog"
	"mime"
	"net/http"
	"regexp"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/claimdesk/claimdesk/modules/documents"
)

// Links serves the links that the documents module makes.
type Links struct {
	Documents *documents.Module
	Log       *slog.Logger
}

// Mount adds the routes.
func (l Links) Mount(router gin.IRouter) {
	links := router.Group("", func(c *gin.Context) {
		// The address is the credential, so it must not reach a cache, a search engine or another site.
		c.Header("Cache-Control", "no-store")
		c.Header("Referrer-Policy", "no-referrer")
		c.Header("X-Robots-Tag", "noindex")
		c.Header("X-Content-Type-Options", "nosniff")
	})
	fetch := []string{http.MethodGet, http.MethodHead}
	links.Match(fetch, documents.DownloadPath+":token", l.send(l.Documents.Download))
	links.Match(fetch, documents.ThumbnailPath+":token", l.send(l.Documents.Thumbnail))
	for _, path := range []string{":token", ":token/*name"} {
		links.GET(documents.UploadPath+path, l.showDropPage)
		links.PUT(documents.UploadPath+path, l.receive)
	}
}

var (
	// shownTypes cannot carry a script.
	shownTypes = regexp.MustCompile(`^image/(jpeg|png|gif|webp)$`)
	// namedTypes keep their type when saved. Any other could be loaded by a page as a script or a stylesheet.
	namedTypes = regexp.MustCompile(`^(text/(plain|csv)|image/(heic|heif|tiff|bmp)|(audio|video)/[\w.-]+|message/rfc822|` +
		`application/(pdf|zip|msword|vnd\.ms-excel|vnd\.openxmlformats-officedocument\.[\w.]+))$`)
)

func (l Links) send(open func(ctx context.Context, token string) (documents.Download, error)) gin.HandlerFunc {
	return func(c *gin.Context) {
		file, err := open(c.Request.Context(), c.Param("token"))
		if err != nil {
			l.refuse(c, err)
			return
		}
		defer file.Content.Close()
		disposition, contentType := "attachment", file.MimeType
		if shownTypes.MatchString(contentType) {
			disposition = "inline"
		} else if !namedTypes.MatchString(contentType) {
			contentType = "application/octet-stream"
		}
		c.Header("Content-Type", contentType)
		c.Header("Content-Disposition", mime.FormatMediaType(disposition, map[string]string{"filename": file.FileName}))
		c.Header("Content-Security-Policy", "sandbox; default-src 'none'")
		c.Header("ETag", `"`+file.ETag+`"`)
		http.ServeContent(c.Writer, c.Request, "", time.Time{}, file.Content)
	}
}
