PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

.PHONY: dist test-install manual
dist: build
	rm -rf dist
	go run ./internal/dev/dist -version '$(or $(VERSION),dev)' $(PLATFORMS)

# Runs the main job outside the checkout: from this machine's archive, and after `go install`.
test-install:
	@sh internal/dev/dist/try.sh

manual:
	@$(MAKE) -s test PACKAGES=./cmd/git-knowledge TESTFLAGS='-run ManPage' TESTARGS=-update
