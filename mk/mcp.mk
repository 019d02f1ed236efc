# Needs Node 20 and the npm registry, so it is not part of `make test`.
.PHONY: test-mcp
test-mcp: build
	@dir=$$(mktemp -d) && trap 'rm -rf "$$dir"' EXIT && cp cmd/git-knowledge/internal/mcpserver/testdata/client/* "$$dir" && cd "$$dir" && \
	npm install --silent --no-audit --no-fund --ignore-scripts && \
	env -i PATH="$$PATH" HOME="$$dir" GIT_KNOWLEDGE='$(CURDIR)/bin/git-knowledge' node --test client.test.js
