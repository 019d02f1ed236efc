LLAMA_SERVER ?= llama-server

# Runs both passes and the embeddings against llama.cpp; see docs/models.md.
.PHONY: test-model
test-model:
	@test -f '$(CHAT_MODEL)' && test -f '$(EMBED_MODEL)' && command -v '$(LLAMA_SERVER)' >/dev/null || \
		{ echo 'usage: make test-model CHAT_MODEL=FILE.gguf EMBED_MODEL=FILE.gguf [LLAMA_SERVER=PATH]' >&2; exit 2; }
	go test ./cmd/git-knowledge -count=1 -v -timeout 60m -run TestLlama \
		-llama "$$(command -v '$(LLAMA_SERVER)')" -chat-model '$(abspath $(CHAT_MODEL))' -embed-model '$(abspath $(EMBED_MODEL))'
