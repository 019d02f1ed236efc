package modeltest

import (
	"encoding/json"
	"hash/crc32"
	"slices"
	"strings"
)

// synonyms are the only meaning that the server's vectors know.
var synonyms = strings.NewReplacer("money", "price", "amounts", "prices", "whole", "integer", "pennies", "cents", "kept", "stored",
	"shopping", "cart", "basket", "cart", "sluggish", "slow")

// embed gives each text a vector that counts its words. The API allows any order, so it is reversed.
func (b *Behaviour) embed(x exchange, texts []string) {
	type item struct {
		Index     int       `json:"index"`
		Embedding []float32 `json:"embedding"`
	}
	const size = 512
	var data []item
	for i, text := range slices.Backward(texts) {
		vector := make([]float32, size)
		for word := range strings.FieldsSeq(synonyms.Replace(strings.ToLower(text))) {
			vector[crc32.ChecksumIEEE([]byte(strings.Trim(word, ".,?`s")))%size]++
		}
		data = append(data, item{i, vector})
	}
	b.Embedded = append(b.Embedded, texts...)
	encoded, _ := json.Marshal(data) // numbers always encode
	x.print(`{"object":"list","data":%s}`, encoded)
}
