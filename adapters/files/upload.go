package files

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/gin-gonic/gin"

	"github.com/claimdesk/claimdesk/adapters/internal/httpapi"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/documents"
	"github.com/claimdesk/claimdesk/ports"
)

func (l Links) receive(c *gin.Context) {
	said, err := describe(c)
	if err != nil {
		l.refuse(c, err)
		return
	}
	document, created, err := l.Documents.Receive(c.Request.Context(), c.Param("token"), said, body{c.Request.Body})
	var reply json.RawMessage
	if err == nil {
		reply, err = json.Marshal(document)
	}
	switch {
	case err != nil:
		l.refuse(c, err)
	case created:
		httpapi.WriteJSON(c.Writer, http.StatusCreated, reply)
	default:
		httpapi.WriteJSON(c.Writer, http.StatusOK, reply)
	}
}

// describe reads what the request says of its file, and refuses what it can before the body is sent.
func describe(c *gin.Context) (documents.Delivery, error) {
	said := documents.Delivery{
		FileName:     cmp.Or(c.Query("file_name"), strings.TrimPrefix(c.Param("name"), "/")),
		MimeType:     strings.ToLower(c.ContentType()),
		DocumentType: ports.DocumentType(c.Query("document_type")),
	}
	for name := range c.Request.URL.Query() {
		if name != "file_name" && name != "document_type" {
			return said, core.Errorf(core.BadRequest, "%.50q is not known. An upload link takes file_name and document_type.", name)
		}
	}
	switch {
	case c.Request.ContentLength > documents.MaxFileBytes:
		return said, documents.ErrTooLarge
	case said.MimeType == "multipart/form-data":
		return said, core.Errorf(core.BadRequest, "Send the file's own bytes as the body, as curl -T does, and not a form.")
	case said.MimeType == "application/octet-stream", said.MimeType == "application/x-www-form-urlencoded":
		said.MimeType = "" // what clients send when they do not know
	}
	return said, nil
}

// body tells the sender's faults from ours.
type body struct{ io.Reader }

func (b body) Read(p []byte) (int, error) {
	n, err := b.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = core.Errorf(core.BadRequest, "The upload was cut off before its end, so nothing was filed. Send the file again.")
	}
	return n, err
}
