# What earlier releases offered and stored still works. Each release-N folder is a record, and is never edited.

.PHONY: test-compat
SUITES += test-compat

test-compat: $(EMCC)
	@$(call node_tests,compat,$(JOBS))
