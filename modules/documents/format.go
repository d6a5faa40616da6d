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

func queued(format ports.Format) ports.Reading {
	return ports.Reading{Status: ports.ReadingQueued, Format: format, Reason: "It is waiting to be read. Look again in a few seconds."}
}

// firstLook decides from a file's first bytes how it will be read, if at all.
func firstLook(media string, head []byte) ports.Reading {
	found := mimetype.Detect(head)
	saidText := strings.HasPrefix(media, "text/") || media == "message/rfc822" || media == "application/json"
	switch {
	// A PDF's header may come after up to 1,024 bytes of anything.
	case bytes.HasPrefix(head, []byte("%PDF-")), media == pdfType && bytes.Contains(head[:min(len(head), 1029)], []byte("%PDF-")):
		return queued(ports.PDFFormat)
	case slices.ContainsFunc(imageTypes, found.Is), found.Is("image/apng"):
		return queued(ports.ImageFormat)
	case media == pdfType, slices.Contains(imageTypes, media) && !strings.HasPrefix(found.String(), "image/"):
		return ports.Reading{
			Status: ports.ReadingFailed, Format: ports.OtherFormat, Damaged: true,
			Reason: "The file was sent as " + media + ", but its content is something else. Upload a good copy.",
		}
	case saidText, found.Is("text/plain"), found.Is("text/csv"): // browsers on Windows call a CSV file Excel's
		return queued(ports.TextFormat)
	}
	return ports.Reading{
		Status: ports.WithoutText, Format: ports.OtherFormat,
		Reason: "Only PDF, plain text, JPEG, PNG, GIF and WebP files are read. This one can be downloaded.",
	}
}
