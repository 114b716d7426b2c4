# The scripts that lint and testing rely on can fail.

.PHONY: test-tools
SUITES += test-tools

test-tools:
	@$(call node_tests,tools,$(JOBS))
