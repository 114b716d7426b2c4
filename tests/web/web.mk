SUITES += test-web

.PHONY: test-web lint-web

# The demos are checked against the package's published types.
lint: lint-web
lint-web: package
	npx tsc -p web

# The benchmark page bundles the peers.
site: $(PEER_MODULES)

test-web: site
	@$(call node_tests,web)
