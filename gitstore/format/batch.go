package format

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"strings"
)

// A batch is one file with the records of many sessions, each a YAML document.
// Its name does not end in .yaml, so a reader that knows no batches passes over it.
const batchesDir, batchExtension = SessionsDir + "/batches", ".records"

const documentStart = "---\n"

// IsBatch reports whether a path is that of a batch.
func IsBatch(path string) bool {
	return strings.HasPrefix(path, batchesDir+"/") && strings.HasSuffix(path, batchExtension)
}

// Part is the place of one record in a batch, in bytes.
type Part struct{ Start, End int }

// Of returns the record.
func (p Part) Of(batch []byte) []byte { return batch[p.Start:p.End] }

// LinesBefore returns how many lines of the batch precede the record.
func (p Part) LinesBefore(batch []byte) int { return bytes.Count(batch[:p.Start], []byte("\n")) }

// SplitBatch returns the places of a batch's records.
func SplitBatch(batch []byte) (parts []Part) {
	var part Part
	end := func() {
		if len(bytes.TrimSpace(part.Of(batch))) > 0 {
			parts = append(parts, part)
		}
	}
	for line := range bytes.Lines(batch) {
		next := part.End + len(line)
		if string(bytes.TrimRight(bytes.TrimPrefix(line, []byte("\ufeff")), " \t\r\n")) == "---" {
			end()
			part.Start = next
		}
		part.End = next
	}
	end()
	return parts
}

// BatchTexts is [Texts] for a batch.
func BatchTexts(batch []byte) (texts []Text) {
	for _, part := range SplitBatch(batch) {
		before := part.LinesBefore(batch)
		for _, t := range Texts(part.Of(batch)) {
			t.Line += before
			texts = append(texts, t)
		}
	}
	return texts
}

// JoinBatch returns a batch of the records.
func JoinBatch(records [][]byte) (batch []byte) {
	for _, record := range records {
		batch = append(append(batch, documentStart...), record...)
		if !bytes.HasSuffix(record, []byte("\n")) {
			batch = append(batch, '\n')
		}
	}
	return batch
}

// FitsBatch reports whether a record can go into a batch, and come out the same.
func FitsBatch(record []byte) bool {
	batch := JoinBatch([][]byte{record})
	parts := SplitBatch(batch)
	return len(batch) <= MaxSessionSize && len(parts) == 1 && bytes.Equal(parts[0].Of(batch), record)
}

// NewBatches returns, by path, as few batches as hold the records in their order.
func NewBatches(records [][]byte) map[string][]byte {
	batches := map[string][]byte{}
	for len(records) > 0 {
		n, size := 1, len(documentStart)+len(records[0])
		for ; n < len(records) && size+len(documentStart)+len(records[n]) < MaxSessionSize; n++ {
			size += len(documentStart) + len(records[n])
		}
		batch := JoinBatch(records[:n])
		sum := sha256.Sum256(batch)
		batches[fmt.Sprintf("%s/%x%s", batchesDir, sum[:8], batchExtension)] = batch
		records = records[n:]
	}
	return batches
}
