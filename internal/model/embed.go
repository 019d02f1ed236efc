package model

import (
	"context"
	"errors"
	"fmt"
	"math"
)

// Embedder is an OpenAI-compatible server for embeddings.
type Embedder struct{ URL, Name string }

// EmbedKey is the setting that turns embeddings on.
const EmbedKey = "knowledge.embed.url"

// ConfigureEmbedder reads the knowledge.embed.* settings. It returns nil if no URL is set.
func ConfigureEmbedder(get func(key string) string) (*Embedder, error) {
	const nameKey = "knowledge.embed.name"
	if get(EmbedKey) == "" {
		return nil, nil
	}
	name := get(nameKey)
	if name == "" {
		return nil, missing(nameKey, "MODEL")
	}
	url, err := address(EmbedKey, get(EmbedKey))
	if err != nil {
		return nil, err
	}
	return &Embedder{URL: url, Name: name}, nil
}

// Embed returns a vector of length 1 for each text. It makes one attempt, as a search is waiting.
func (e *Embedder) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	request := struct {
		Model string   `json:"model"`
		Input []string `json:"input"`
	}{e.Name, texts}
	var response struct {
		Data []struct {
			Index     int       `json:"index"`
			Embedding []float32 `json:"embedding"`
		} `json:"data"`
	}
	const variable = "GIT_KNOWLEDGE_EMBED_KEY"
	server := endpoint{url: e.URL + "/embeddings", key: keyFrom(variable, "OPENAI_API_KEY"), attempts: 1, setting: "knowledge.embed", variable: variable}
	if err := server.post(ctx, request, &response); err != nil {
		return nil, err
	}
	if len(response.Data) != len(texts) {
		return nil, fmt.Errorf("the server gave %d vectors for %d texts", len(response.Data), len(texts))
	}
	vectors := make([][]float32, len(texts))
	for _, item := range response.Data {
		var squares float64
		for _, x := range item.Embedding {
			squares += float64(x) * float64(x)
		}
		outOfPlace := item.Index < 0 || item.Index >= len(texts) || vectors[item.Index] != nil
		otherSize := len(item.Embedding) != len(response.Data[0].Embedding)
		if squares == 0 || outOfPlace || otherSize {
			return nil, errors.New("the server gave a vector that is empty, out of place or of another size")
		}
		for i, x := range item.Embedding {
			item.Embedding[i] = float32(float64(x) / math.Sqrt(squares))
		}
		vectors[item.Index] = item.Embedding
	}
	return vectors, nil
}
