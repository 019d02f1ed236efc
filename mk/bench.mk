# CORPUS is a folder of one repository's agent logs; without it they are generated.
# ROWS selects rows, as in `make bench ROWS='mine search'`. See docs/performance.md.
.PHONY: bench
bench: build
	@go run ./internal/bench --corpus='$(CORPUS)' $(BENCHFLAGS) bin/git-knowledge $(ROWS)
