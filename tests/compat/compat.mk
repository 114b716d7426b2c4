# What earlier releases offered and stored still works. Each release-N folder is a record, and is never edited.

.PHONY: test-compat
SUITES += test-compat

test-compat: $(EMCC)
	node --test tests/compat/*.test.mjs
