# The fault tests and the convergence test at full size; `make test` runs their short forms.
SEED ?= 1

.PHONY: stress
stress:
	@$(MAKE) -s test PACKAGES=./cmd/git-knowledge TESTFLAGS='-count=1 -timeout 2h -v -run TestStress' TESTARGS='-stress -seed $(SEED)'
	@$(MAKE) -s test PACKAGES=./gitstore TESTFLAGS='-count=1 -timeout 2h -run TestClonesConverge' TESTARGS='-seed $(SEED) -seeds 10 -steps 200'
