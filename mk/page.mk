# The exported page in a real browser. These need Debian, Node 20 and the npm registry, so they are not part of `make test`.
.PHONY: browser test-page picture

BROWSER_PACKAGES = chromium fonts-inter fonts-dejavu-core pngquant

browser:
	@dpkg -s $(BROWSER_PACKAGES) >/dev/null 2>&1 || \
		$$([ "$$(id -u)" = 0 ] || echo sudo) sh -c 'apt-get update && apt-get install -y --no-install-recommends $(BROWSER_PACKAGES)'

# Runs a command beside the demo's page, in a network namespace that reaches nothing.
define with_browser
@dir=$$(mktemp -d) && trap 'rm -rf "$$dir"' EXIT && cp cmd/git-knowledge/internal/webpage/testdata/browser/* "$$dir" && \
sh demo/run.sh bin/git-knowledge "$$dir/demo.html" >/dev/null && cd "$$dir" && npm install --silent --no-audit --no-fund --ignore-scripts && \
env -i PATH="$(CURDIR)/bin:$$PATH" HOME="$$dir" LANG=C.UTF-8 GIT_CONFIG_NOSYSTEM=1 unshare --map-root-user --net sh -c '$(1)'
endef

test-page: build browser
	$(call with_browser,node --test page.test.js)

picture: build browser
	$(call with_browser,node picture.js && pngquant --force --strip --output "$(CURDIR)/docs/page.png" 64 picture.png)
