# myriad-mesh/three, against the stock classes.

.PHONY: test-three
SUITES += test-three

THREE_PACKAGES := tests/three/packages/node_modules/.package-lock.json

$(THREE_PACKAGES): tests/three/packages/package-lock.json
	cd tests/three/packages && npm ci --ignore-scripts

test-three: $(THREE_PACKAGES)
	@$(call node_tests,three)
