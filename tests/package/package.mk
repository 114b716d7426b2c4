# Tests of the packed library as its users get it, and of the examples.

.PHONY: test-package
SUITES += test-package

BUNDLER_MODULES := tests/package/node_modules/.package-lock.json

$(BUNDLER_MODULES): tests/package/package-lock.json
	cd tests/package && npm ci --ignore-scripts

test-package: $(MODULES) $(BUNDLER_MODULES) tests/support/drivers/node_modules/.package-lock.json example-c
	tools/toolchain.sh firefox
	@mkdir -p build/package
	npm pack --silent --pack-destination build/package
	@$(call node_tests,package)
