PREFIX ?= $(HOME)/.local
PACKAGES = ./...
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)

.PHONY: build test lint demo install uninstall

build:
	CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X main.version=$(VERSION)' -o bin/git-knowledge ./cmd/git-knowledge

# The product looks for agents' logs under HOME, so tests get one of their own.
test:
	@home=$$(mktemp -d) && trap 'rm -rf "$$home"' EXIT && \
	env -i PATH="$$PATH" HOME="$$home" GIT_CONFIG_NOSYSTEM=1 \
		GOCACHE="$$(go env GOCACHE)" GOMODCACHE="$$(go env GOMODCACHE)" GOFLAGS="$$(go env GOFLAGS)" GOTOOLCHAIN="$$(go env GOTOOLCHAIN)" \
		sh -c 'go telemetry off && go test $(TESTFLAGS) $(PACKAGES) $(TESTARGS)'

test: download
.PHONY: download
download:
	@go mod download

lint:
	go vet ./...
	golangci-lint run ./...

demo: build
	@sh demo/run.sh bin/git-knowledge

install: build
	install -d '$(DESTDIR)$(PREFIX)/bin' '$(DESTDIR)$(PREFIX)/share/man/man1'
	install -m 755 bin/git-knowledge '$(DESTDIR)$(PREFIX)/bin/git-knowledge'
	install -m 644 docs/git-knowledge.1 '$(DESTDIR)$(PREFIX)/share/man/man1/git-knowledge.1'

uninstall:
	rm -f '$(DESTDIR)$(PREFIX)/bin/git-knowledge' '$(DESTDIR)$(PREFIX)/share/man/man1/git-knowledge.1'

include $(wildcard mk/*.mk)
