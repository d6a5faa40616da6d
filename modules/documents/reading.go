package documents

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// pagesPerWrite keeps a long document from holding up other writers.
const pagesPerWrite = 20

// The reader has a much shorter limit of its own for each file. This one also covers fetching and indexing it.
var readJob = ports.JobKind[documentRef]{Name: "extract_text", Workers: 2, MaxAttempts: 8, Timeout: 10 * time.Minute}

var extractText = op.Spec{Name: readJob.Name}

// Worker reads each new document into pages.
func (m *Module) Worker() ports.Worker { return readJob.Worker(m.runReading) }

// runReading goes on if the document is deleted meanwhile, since it may be restored.
func (m *Module) runReading(ctx context.Context, attempt ports.Attempt, args documentRef) error {
	var document ports.Document
	err := m.Runner.Read(ctx, attempt.Actor, &extractText, func(ctx context.Context) (err error) {
		document, err = m.Store.GetEvenDeleted(ctx, args.DocumentID)
		return err
	})
	if err != nil || document.Reading.Status != ports.ReadingQueued {
		return err
	}
	reading, fault := m.index(ctx, attempt.Actor, document)
	if unreadable, ok := errors.AsType[*ports.Unreadable](fault); ok {
		reading, fault = ports.Reading{Status: ports.ReadingFailed, Reason: unreadable.Reason, Damaged: unreadable.Damaged}, nil
	}
	if fault != nil {
		if !attempt.Last {
			return fault
		}
		reading = ports.Reading{
			Status: ports.ReadingFailed, Damaged: document.Reading.Damaged,
			Reason: "A fault on the server stopped the reading. A person can have it tried again.",
		}
	}
	reading.Format = document.Reading.Format
	return errors.Join(fault, m.Runner.Write(context.WithoutCancel(ctx), attempt.Actor, &extractText, func(ctx context.Context) error {
		document, err := m.Store.GetEvenDeleted(ctx, args.DocumentID)
		if err != nil {
			return err
		}
		document.Reading = reading
		if err := m.Store.Update(ctx, &document); err != nil || reading.Status != ports.ReadingDone {
			return err
		}
		return m.Index.Changed(ctx, ports.DocumentRecord, document.ID)
	}))
}

// index stores a document's pages. Nothing shows them until its status says that it has been read.
func (m *Module) index(ctx context.Context, actor *core.Actor, document ports.Document) (ports.Reading, error) {
	texts, err := m.texts(ctx, document)
	if err != nil {
		return ports.Reading{}, err
	}
	pages, reading := paginate(document.Reading.Format, texts)
	slices.Reverse(pages) // search lists the last inserted first
	for batch := range slices.Chunk(pages, pagesPerWrite) {
		indexed := make([]IndexedPage, len(batch))
		for i, page := range batch {
			indexed[i] = IndexedPage{Page: page, Words: IndexWords(page.Text)}
		}
		if err := m.Runner.Write(ctx, actor, &extractText, func(ctx context.Context) error {
			return m.Store.InsertPages(ctx, document, indexed)
		}); err != nil {
			return reading, err
		}
	}
	return reading, nil
}

func (m *Module) texts(ctx context.Context, document ports.Document) ([]string, error) {
	content, err := m.Open(ctx, document)
	if err != nil {
		return nil, fmt.Errorf("open document %s: %w", document.ID, err)
	}
	defer content.Close()
	if format := document.Reading.Format; format != ports.TextFormat {
		return m.Reader.Text(ctx, format, content)
	}
	if document.SizeBytes > ports.MaxTextBytes {
		return nil, ports.ErrTooLong
	}
	text, err := io.ReadAll(decodeText(content))
	if err != nil {
		return nil, err
	}
	return splitText(string(text))
}

var retryReading = op.Spec{
	Name: "retry_document_reading", Title: "Read a document again",
	Description: "Queues a document whose reading failed, as it may on a busy server or while storage is down.",
	Kind:        op.Write, Areas: op.In(core.AreaDocuments),
}

func (m *Module) retryReading(ctx context.Context, in documentRef) (ports.Document, error) {
	document, err := m.Store.Get(ctx, in.DocumentID)
	if err != nil {
		return document, err
	}
	if reading := document.Reading; reading.Status != ports.ReadingFailed || reading.Format == ports.OtherFormat {
		return document, core.Errorf(core.Conflict, "Reading this document again would change nothing. %s", reading.Reason)
	}
	// A damaged one stays off the checklist until a reading says otherwise.
	damaged := document.Reading.Damaged
	document.Reading = queued(document.Reading.Format)
	document.Reading.Damaged = damaged
	document.Rereads++
	if err := m.Store.Update(ctx, &document); err != nil {
		return document, err
	}
	return document, readJob.Enqueue(ctx, m.Jobs, in)
}
