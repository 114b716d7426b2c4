# make bench [ROW=cull,ray] [SIZE=100000] [SIDE=ours] [PROFILE=1] [PUBLISH=1]; see docs/benchmarks.md.

.PHONY: bench test-bench
SUITES += test-bench

PEER_MODULES := tests/bench/node_modules/.package-lock.json

$(PEER_MODULES): tests/bench/package-lock.json
	cd tests/bench && npm ci --ignore-scripts

bench: package $(PEER_MODULES)
	@tools/toolchain.sh chromium
	@node tests/bench/run.mjs --row='$(ROW)' --size='$(SIZE)' --side='$(SIDE)' --profile='$(PROFILE)' --publish='$(PUBLISH)'

test-bench: $(PEER_MODULES)
	@$(call node_tests,bench)
