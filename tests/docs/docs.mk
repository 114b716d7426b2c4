# The manual: its samples run, its links and names resolve, and the reference agrees with the types.

.PHONY: test-docs
SUITES += test-docs

test-docs: $(EMCC)
	@$(call node_tests,docs)
