# ROWS selects rows, as in `make bench ROWS='mine search'`. See docs/performance.md.
CORPUS ?= ../shared/corpus/projects/entire-cli.tar.xz

.PHONY: bench
bench: build
	@go run ./internal/dev/bench --corpus='$(CORPUS)' $(BENCHFLAGS) bin/git-knowledge $(ROWS)
