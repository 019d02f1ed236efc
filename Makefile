PREFIX ?= $(HOME)/.local
PACKAGES = ./...
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)

.PHONY: build test lint demo install uninstall

build:
	CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X main.version=$(VERSION)' -o bin/git-knowledge ./cmd/git-knowledge

# The product looks for agents' logs under HOME, so tests get one of their own.
test:
	@home=$$(mktemp -d) && trap 'rm -rf "$$home"' EXIT && \
	env -i PATH="$$PATH" HOME="$$home" GIT_CONFIG_NOSYSTEM=1 GORACE="$$GORACE" \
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

SHARE = $(DESTDIR)$(PREFIX)/share
BASH_COMPLETION = $(SHARE)/bash-completion/completions
ZSH_COMPLETION = $(SHARE)/zsh/site-functions
FISH_COMPLETION = $(SHARE)/fish/vendor_completions.d

install: build
	install -d '$(DESTDIR)$(PREFIX)/bin' '$(SHARE)/man/man1' '$(BASH_COMPLETION)' '$(ZSH_COMPLETION)' '$(FISH_COMPLETION)'
	install -m 755 bin/git-knowledge '$(DESTDIR)$(PREFIX)/bin/git-knowledge'
	install -m 644 docs/git-knowledge.1 '$(SHARE)/man/man1/git-knowledge.1'
	bin/git-knowledge completion bash >'$(BASH_COMPLETION)/git-knowledge'
	bin/git-knowledge completion zsh >'$(ZSH_COMPLETION)/_git-knowledge'
	bin/git-knowledge completion fish >'$(FISH_COMPLETION)/git-knowledge.fish'

uninstall:
	rm -f '$(DESTDIR)$(PREFIX)/bin/git-knowledge' '$(SHARE)/man/man1/git-knowledge.1' \
		'$(BASH_COMPLETION)/git-knowledge' '$(ZSH_COMPLETION)/_git-knowledge' '$(FISH_COMPLETION)/git-knowledge.fish'

include $(wildcard mk/*.mk)
