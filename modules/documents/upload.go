package documents

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/gabriel-vasile/mimetype"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// MaxFileBytes is the most that one document can hold.
const MaxFileBytes = 200 << 20

// ErrTooLarge refuses a file past MaxFileBytes.
var ErrTooLarge = core.Errorf(core.TooLarge, "The file is over %d MB, the most that a document can hold. Split it or make it smaller.", MaxFileBytes>>20)

// pendingLifetime is how long stored bytes wait for their document before they are swept.
const pendingLifetime = 24 * time.Hour

// PendingBlob is noted before bytes are stored and removed when their document
// commits, so that whatever a failed upload leaves can be found without listing storage.
type PendingBlob struct {
	core.Record
	BlobKey string
}

var uploadDocument = op.Spec{
	Name: "upload_document", Title: "Upload a document",
	Description: "Puts a file of up to 3 MiB on a claim. Needs its exact bytes; otherwise use create_upload_link.",
	Kind:        op.Write, Areas: op.In(core.AreaDocuments), Audience: op.Tool, Route: op.Create("/claims/{claim}/documents"),
}

type uploadInput struct {
	ports.ClaimRef
	FileName     string             `json:"file_name" is:"required,max=255"`
	MimeType     string             `json:"mime_type" is:"required,max=150" doc:"Such as application/pdf."`
	DocumentType ports.DocumentType `json:"document_type" is:"default=other"`
	Content      []byte             `json:"content_base64" is:"required,max=3145728"`
}

func (m *Module) stageUpload(ctx context.Context, in uploadInput) (ports.Document, error) {
	claim, err := m.Claims.Locate(ctx, in.Claim)
	if err != nil {
		return ports.Document{}, err
	}
	return m.Stage(ctx, ports.NewDocument{
		Claim: claim, FileName: in.FileName, MimeType: in.MimeType, DocumentType: in.DocumentType, Content: bytes.NewReader(in.Content),
	})
}

func (m *Module) upload(ctx context.Context, _ uploadInput, staged ports.Document) (ports.Document, error) {
	return m.File(ctx, staged)
}

// Stage implements ports.Documents.
func (m *Module) Stage(ctx context.Context, file ports.NewDocument) (ports.Document, error) {
	var size meter
	var end tail
	hash := sha256.New()
	content := bufio.NewReaderSize(io.TeeReader(file.Content, io.MultiWriter(&size, &end, hash)), 64<<10)
	head, err := content.Peek(headBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return ports.Document{}, err
	}
	if len(head) == 0 {
		return ports.Document{}, core.Errorf(core.BadRequest, "The file is empty. Send its bytes as the body of the request.")
	}
	found := mimetype.Detect(head)
	media, err := mediaType(cmp.Or(file.MimeType, found.String()))
	if err != nil {
		return ports.Document{}, err
	}
	firm := core.ActorOf(ctx).Firm
	document := ports.Document{
		ID: core.NewID(), FirmID: firm.ID, CreatedAt: core.Now(ctx), OnClaim: file.Claim,
		FileName: cmp.Or(file.FileName, "upload"+found.Extension()), MimeType: media,
		DocumentType: cmp.Or(file.DocumentType, ports.OtherDocument), Reading: firstLook(media, head),
	}

	key := BlobKey(document)
	if err := m.Runner.Write(ctx, core.SystemActor(firm), &uploadDocument, func(ctx context.Context) error {
		return m.Store.InsertPending(ctx, &PendingBlob{ID: document.ID, BlobKey: key})
	}); err != nil {
		return ports.Document{}, err
	}
	if err := m.Blobs.Put(ctx, key, content); err != nil {
		return ports.Document{}, fmt.Errorf("store the file: %w", err)
	}
	document.SizeBytes, document.SHA256 = int64(size), hex.EncodeToString(hash.Sum(nil))
	// Otherwise a PDF that is cut short would satisfy a checklist until it was read. The reading has the last word.
	if document.Reading.Format == ports.PDFFormat && !bytes.Contains(end, []byte("%%EOF")) {
		document.Reading.Damaged = true
	}
	return document, nil
}

// meter counts bytes, and stops a stream at the limit.
type meter int64

func (n *meter) Write(p []byte) (int, error) {
	if *n += meter(len(p)); *n > MaxFileBytes {
		return 0, ErrTooLarge
	}
	return len(p), nil
}

// tailBytes is how near its end a PDF has its closing mark.
const tailBytes = 1024

// tail keeps the end of a stream.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	*t = append(*t, p[max(0, len(p)-tailBytes):]...)
	*t = slices.Delete(*t, 0, max(0, len(*t)-tailBytes))
	return len(p), nil
}

// File implements ports.Documents.
func (m *Module) File(ctx context.Context, document ports.Document) (ports.Document, error) {
	// Well inside the lifetime, so that no commit can race the sweep.
	if core.Now(ctx).Sub(document.CreatedAt) > pendingLifetime/2 {
		return document, core.Errorf(core.Conflict, "The upload took too long to finish. Send the file again.")
	}
	// The claim may have left the caller's teams while the bytes were arriving.
	if _, err := m.Claims.Locate(ctx, document.ClaimID); err != nil {
		return document, err
	}
	document.Author = core.ActorOf(ctx).Party
	if err := m.Store.Insert(ctx, &document); err != nil {
		return document, err
	}
	if err := m.Store.RemovePending(ctx, document.ID); err != nil {
		return document, err
	}
	if document.Reading.Status == ports.ReadingQueued {
		if err := readJob.Enqueue(ctx, m.Jobs, documentRef{document.ID}); err != nil {
			return document, err
		}
	}
	return document, m.Events.Publish(ctx, ports.DocumentUploaded, document)
}

var sweepUploads = op.Spec{Name: "sweep_uploads"}

// Chore deletes the bytes of uploads that never became documents, and upload links that no upload can still be using.
func (m *Module) Chore() ports.Chore {
	return ports.Chore{Name: sweepUploads.Name, Every: time.Hour, Run: m.sweep}
}

func (m *Module) sweep(ctx context.Context, actor *core.Actor) error {
	var stale []PendingBlob
	if err := m.Runner.Read(ctx, actor, &sweepUploads, func(ctx context.Context) (err error) {
		stale, err = m.Store.PendingBefore(ctx, core.Now(ctx).Add(-pendingLifetime))
		return err
	}); err != nil {
		return err
	}
	for _, blob := range stale {
		if err := m.Blobs.Delete(ctx, blob.BlobKey); err != nil {
			return err
		}
		if err := m.Runner.Write(ctx, actor, &sweepUploads, func(ctx context.Context) error {
			return m.Store.RemovePending(ctx, blob.ID)
		}); err != nil {
			return err
		}
	}
	return m.Runner.Write(ctx, actor, &sweepUploads, func(ctx context.Context) error {
		return m.Store.ForgetLinks(ctx, core.Now(ctx).Add(-pendingLifetime))
	})
}
