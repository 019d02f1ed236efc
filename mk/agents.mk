# What these targets install is kept outside the clone, in a folder for each set of versions.
AGENT_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/git-knowledge-agents
agent_folder = $(AGENT_CACHE)/$(firstword $(shell echo '$(1)' | cksum))

AGENTS_NPM = @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 @google/gemini-cli@0.72.0 opencode-ai@1.19.5 @opencode/cli@2.2.5 @github/copilot@1.0.102
AGENTS_PIP = hermes-agent==0.19.0 mcp==1.26.0 starlette==1.0.1
AGENTS_DIR := $(call agent_folder,$(AGENTS_NPM) $(AGENTS_PIP))

CHECKERS_NPM = typescript@7.1.2 @types/node@20.19.43 @opencode-ai/plugin@1.19.3 @opencode/plugin@2.3.0
CHECKERS_PIP = mypy==2.5.0
CHECKERS_DIR := $(call agent_folder,$(CHECKERS_NPM) $(CHECKERS_PIP))

define install_tools
mkdir -p '$(@D)' && echo '{"private": true}' >'$(@D)/package.json'
cd '$(@D)' && npm install --ignore-scripts --no-audit --no-fund --save-exact $(1)
python3 -m venv '$(@D)/venv' && '$(@D)/venv/bin/pip' install --quiet --disable-pip-version-check $(2)
touch '$@'
endef

$(AGENTS_DIR)/installed:
	$(call install_tools,$(AGENTS_NPM),$(AGENTS_PIP))

$(CHECKERS_DIR)/installed:
	$(call install_tools,$(CHECKERS_NPM),$(CHECKERS_PIP))

.PHONY: test-agents lint-plugins

# Linux only: the agents run in a network namespace that has nothing but loopback.
test-agents: build $(AGENTS_DIR)/installed
	go test -c -tags agents -o bin/agents.test ./internal/dev/agenttest
	env -i PATH="$(CURDIR)/bin:$$PATH:/usr/sbin:/sbin" AGENTS='$(AGENTS_DIR)' \
		unshare --map-root-user --net sh -c 'ip link set lo up && exec bin/agents.test -test.v -test.timeout 60m -test.run "/$(AGENT)"'

# The JavaScript is checked beside the packages whose types it names.
lint-plugins: $(CHECKERS_DIR)/installed
	cp hooks/agent/plugins/opencode.js '$(CHECKERS_DIR)/opencode.mjs'
	cd '$(CHECKERS_DIR)' && node_modules/.bin/tsc --checkJs --noEmit --strict --skipLibCheck \
		--target es2022 --module preserve --types node opencode.mjs
	'$(CHECKERS_DIR)/venv/bin/mypy' --strict --cache-dir '$(CHECKERS_DIR)/mypy' hooks/agent/plugins/hermes.py
