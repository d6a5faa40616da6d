package samples

import (
	"bytes"
	"fmt"
	"strings"
	"time"
)

func init() {
	document := func(s Scene) Args { return s.readDocument(For("upload_document")(s)) }
	add(map[string]Sample{
		"list_claim_documents": onClaim,
		"upload_document": func(s Scene) Args {
			return Args{
				"claim": s.Claim, "file_name": "Call summary.txt", "mime_type": "text/plain", "document_type": "report",
				"content_base64": []byte("The plumber traced the leak to the supply line. " + Unique()),
			}
		},
		"create_upload_link": onClaim,
		"read_document":      document,
		"search_documents": func(s Scene) Args {
			document(s)
			return Args{"query": "plumber leak"}
		},
		"get_document_thumbnail_url": func(s Scene) Args { return s.readDocument(s.photo(dot)) },
		"retry_document_reading":     func(s Scene) Args { return s.readDocument(s.photo(dot[:len(dot)/2])) },
		"get_document":               document,
		"get_document_download_url":  document,
		"request_document_deletion":  document,
		"delete_document":            document,
		"update_document": func(s Scene) Args {
			args := document(s)
			args["changes"] = Args{"file_name": "Plumber's report.txt"}
			return args
		},
		"list_deleted_documents": nothing,
		"restore_document":       func(s Scene) Args { return Args{"document_id": s.id("delete_document")} },
	})
}

// dot is a GIF of one pixel.
const dot = "GIF89a\x01\x00\x01\x00\x80\x00\x00\x00\x00\x00\xff\xff\xff,\x00\x00\x00\x00\x01\x00\x01\x00\x00\x02\x02D\x01\x00;"

func (s Scene) photo(content string) Args {
	return Args{"claim": s.Claim, "file_name": "Ceiling.gif", "mime_type": "image/gif", "document_type": "photo", "content_base64": []byte(content)}
}

// readDocument uploads a file and waits until it has been read, so that it does not change under the sample.
func (s Scene) readDocument(upload Args) Args {
	ref := Args{"document_id": s.Owner("upload_document", upload).Get("id").Str}
	deadline := time.Now().Add(time.Minute)
	for s.Owner("get_document", ref).Get("reading.status").Str == "queued" && time.Now().Before(deadline) {
		time.Sleep(5 * time.Millisecond)
	}
	return ref
}

// PDF makes a sound PDF with a page for each text, which is ASCII. An empty
// text makes a page like a scan: a dark square and nothing to extract.
func PDF(pages ...string) []byte {
	objects := []string{"<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"}
	escape := strings.NewReplacer(`\`, `\\`, "(", `\(`, ")", `\)`, "\n", ") ' (")
	var kids []string
	for _, text := range pages {
		content := "BT/F 11 Tf 14 TL 72 734 Td(" + escape.Replace(text) + ") ' ET"
		if text == "" {
			content = "206 296 200 200 re f"
		}
		objects = append(objects,
			fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(content), content),
			fmt.Sprintf("<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>>", len(objects)+1))
		kids = append(kids, fmt.Sprintf("%d 0 R", len(objects)))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", len(pages), strings.Join(kids, " "))

	file := bytes.NewBufferString("%PDF-1.4\n")
	table := fmt.Appendf(nil, "xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, object := range objects {
		table = fmt.Appendf(table, "%010d 00000 n \n", file.Len())
		fmt.Fprintf(file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	fmt.Fprintf(file, "%strailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n", table, len(objects)+1, file.Len())
	return file.Bytes()
}
