# myriad-mesh/three, against the stock classes.

.PHONY: test-three
SUITES += test-three

test-three:
	@$(call node_tests,three)
