FORGE_PACKAGES = gitea=1.25.5 actionlint=1.7.12
FORGE_DIR := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/git-knowledge-forge/$(firstword $(shell echo '$(FORGE_PACKAGES)' | cksum))

$(FORGE_DIR)/installed:
	@command -v micromamba >/dev/null || { echo 'make test-forge needs micromamba, to install Gitea from conda-forge' >&2; exit 2; }
	micromamba create -y -q -p '$(@D)' --override-channels -c conda-forge $(FORGE_PACKAGES)
	touch '$@'

# Linux only: Gitea and its users run in a network namespace that has nothing but loopback. STORY selects a script.
.PHONY: test-forge
test-forge: build download $(FORGE_DIR)/installed
	go test -c -tags forge -o bin/forge.test ./internal/dev/forgetest
	cd internal/dev/forgetest && env -i PATH="$(CURDIR)/bin:$$(go env GOROOT)/bin:$$PATH:/usr/sbin:/sbin" FORGE_TOOLS='$(FORGE_DIR)/bin' \
		GOCACHE="$$(go env GOCACHE)" GOMODCACHE="$$(go env GOMODCACHE)" \
		unshare --map-root-user --net sh -c 'ip link set lo up && exec "$$0" -test.timeout 30m -test.run "/$(STORY)" $(TESTARGS)' '$(CURDIR)/bin/forge.test'
