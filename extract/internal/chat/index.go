package chat

import (
	"fmt"
	"hash/crc64"
	"strconv"
	"sync"

	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
)

var crcTable = sync.OnceValue(func() *crc64.Table { return crc64.MakeTable(crc64.ECMA) })

// recordKey tells which records belong together. A document stands alone, and a
// message that names no session is of the same as the message before it.
func recordKey(r *Record, record []byte, before string) string {
	switch {
	case r.isDocument():
		return "document " + strconv.FormatUint(crc64.Checksum(record, crcTable()), 36)
	case r.Session != "":
		return "session " + string(r.Session)
	}
	return before
}

// Index finds the sessions in a file. Of documents that repeat a session as
// it grows, it keeps the last.
func Index(file logfile.File) (parts []*Part, err error) {
	byKey := map[string]*Part{}
	key := ""
	var all []*Part
	byOpening := map[string][]*Part{}
	damaged, err := logfile.ScanSpans(file, func(record []byte, from, to int64) error {
		var r Record
		if err := jsonval.Decode(record, &r); err != nil {
			return misshapen(record, err)
		}
		own := recordKey(&r, record, key)
		part := byKey[own]
		if r.isDocument() && part != nil {
			return nil
		}
		if !r.isDocument() {
			key = own
		}
		if part == nil {
			part = &Part{key: own, from: from}
			byKey[own] = part
			all = append(all, part)
		}
		part.to = to
		part.sum = crc64.Update(part.sum, crcTable(), record)
		part.describe(&r)
		part.records += len(r.Messages) + min(1, len(r.Role))
		var earlier *Part
		r.messages(func(m *Record) {
			part.take(m)
			if r.isDocument() && part.answered {
				for _, other := range byOpening[part.opening] {
					if other.history == part.history && other.Head.Session == part.Head.Session {
						earlier = other
					}
				}
			}
		})
		if earlier != nil {
			*earlier = *part
			all = all[:len(all)-1]
		} else if r.isDocument() {
			byOpening[part.opening] = append(byOpening[part.opening], part)
		}
		return nil
	})
	numbers := map[string]int{}
	for _, part := range all {
		// Until the first reply, the id that would be derived is not final. A part
		// of which nothing is understood stays, so that reading it raises a warning.
		part.ID = string(part.Head.Session)
		unnamed := part.ID == "" && !part.answered
		if !part.barren() && (part.count == 0 || unnamed) {
			continue
		}
		if part.ID == "" {
			part.ID = part.derivedID(file)
		}
		numbers[part.ID]++
		if numbers[part.ID] > 1 {
			part.ID += "-" + strconv.Itoa(numbers[part.ID])
		}
		parts = append(parts, part)
	}
	if len(parts) > 0 {
		parts[0].damaged = damaged
	}
	return parts, err
}

// misshapen marks the error of decoding a record that is of a conversation.
func misshapen(record []byte, err error) error {
	var head struct {
		Role jsonval.Scalar `json:"role"`
	}
	if jsonval.Decode(record, &head) == nil && head.Role != "" {
		return fmt.Errorf("%w: %w", logfile.ErrMisshapen, err)
	}
	return err
}
