# The manual: its samples and commands run, its links and names resolve, and the reference agrees with the types.

.PHONY: test-docs
SUITES += test-docs

DOCS_MODULES := tests/docs/node_modules/.package-lock.json

$(DOCS_MODULES): tests/docs/package-lock.json
	cd tests/docs && npm ci --ignore-scripts

# The commands of the examples install MapLibre, and serve what `example-c` builds.
test-docs: package $(EMCC) $(DOCS_MODULES) tests/maplibre/node_modules/.package-lock.json example-c
	@$(call node_tests,docs)
