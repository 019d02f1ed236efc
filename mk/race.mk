# The scripts in which the program does several things at once. Others would only add minutes.
RACE_SCRIPTS = main_job|mine_|index_|archive_|hooks_index|wire_answers|verify|session|campaign|embeddings|tools|pipe

# A hook drops its exit status, so each process writes the races that it meets to a file.
.PHONY: test-race
test-race:
	@races=$$(mktemp -d) && trap 'rm -rf "$$races"' EXIT && export GORACE="log_path=$$races/race atexit_sleep_ms=0" && \
	$(MAKE) -s test TESTFLAGS='-race -count=1' PACKAGES="$$(go list ./... | grep -v '/cmd/git-knowledge$$' | xargs)" && \
	$(MAKE) -s test TESTFLAGS='-race -count=1 -timeout 30m -run "(Scripts|MCP)/^($(RACE_SCRIPTS))"' PACKAGES=./cmd/git-knowledge; \
	status=$$?; ! cat "$$races"/race.* 2>/dev/null && exit $$status
