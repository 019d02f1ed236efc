# LOGS is a folder with a folder of transcripts for each project. ROWS=true prints each alarm and block.
.PHONY: replay
replay:
	@test -d '$(LOGS)' || { echo 'usage: make replay LOGS=DIR [ROWS=true]' >&2; exit 2; }
	go test -count=1 -v -run TestUse ./cmd/git-knowledge/internal/replay -logs '$(abspath $(LOGS))' -rows=$(or $(ROWS),false)
