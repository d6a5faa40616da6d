package documents

import (
	"bytes"
	"mime"
	"slices"
	"strings"

	"github.com/gabriel-vasile/mimetype"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// headBytes is how much of a file tells what it is.
const headBytes = 3072

const pdfType = "application/pdf"

var imageTypes = []string{"image/jpeg", "image/png", "image/gif", "image/webp"}

// mediaType checks a declared type, and returns it without its parameters.
func mediaType(declared string) (string, error) {
	media, _, err := mime.ParseMediaType(declared)
	if err != nil || !strings.Contains(media, "/") || len(media) > 150 {
		return "", core.Invalidf("mime_type", "must be a media type, such as application/pdf or image/jpeg")
	}
	return media, nil
}

// firstLook decides from a file's first bytes how it will be read, if at all.
func firstLook(media string, head []byte) ports.Reading {
	found := mimetype.Detect(head)
	saidText := strings.HasPrefix(media, "text/") || media == "message/rfc822" || media == "application/json"
	queued := func(format ports.Format) ports.Reading {
		return ports.Reading{Status: ports.ReadingQueued, Format: format}
	}
	switch {
	// A PDF's header may come after up to 1,024 bytes of anything.
	case found.Is(pdfType), media == pdfType && bytes.Contains(head[:min(len(head), 1029)], []byte("%PDF-")):
		return queued(ports.PDFFormat)
	case saidText && !strings.HasPrefix(found.String(), "image/"), media == "application/octet-stream" && found.Is("text/plain"):
		return queued(ports.TextFormat)
	case slices.ContainsFunc(imageTypes, found.Is), found.Is("image/apng"):
		return queued(ports.ImageFormat)
	case media == pdfType, slices.Contains(imageTypes, media) && !strings.HasPrefix(found.String(), "image/"):
		return ports.Reading{
			Status: ports.ReadingFailed, Format: ports.OtherFormat, Damaged: true,
			Reason: "The file was sent as " + media + ", but its content is something else. Upload a good copy.",
		}
	}
	return ports.Reading{
		Status: ports.WithoutText, Format: ports.OtherFormat,
		Reason: "Only PDF, plain text, JPEG, PNG, GIF and WebP files are read. This one can be downloaded.",
	}
}
