# make demo    serve the demos; needs only Node
# make site    build the demos as static files in build/site
# make check   build, lint, type-check and run the tests that need no browser; installs what is missing
# make test    the same with every test
# make soak    the long runs of the leak tests and the fuzzers
# make engine  rebuild bindings/generated/ from the C
# make bench   run the benchmarks
# make format  format all code
#
# ONLY=text picks the tests with that text in their name or their file's, in `check`, `test` or any one suite.

.PHONY: demo site check test soak engine package lint lint-js format test-node test-browser clean
.DELETE_ON_ERROR:
.DEFAULT_GOAL := package

JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
MODULES := node_modules/.package-lock.json
EMCC := build/toolchain/emcc
WARNINGS := -Wall -Wextra -Werror
C_FLAGS := -std=c11 $(WARNINGS) -Isrc -Isrc/include -isystem build/toolchain/include -Ibuild/shaders

# CMakeLists.txt lists the same folders.
sources_in = $(sort $(wildcard $(patsubst %,src/%/*.c,$1)))
CORE_SOURCES := $(call sources_in,base kernels pool spatial)
PORTABLE_SOURCES := $(CORE_SOURCES) $(call sources_in,gpu render)
WEB_SOURCES := $(call sources_in,gpu/webgl2 gpu/webgpu render/web simulation)
C_HEADERS := $(wildcard src/*/*.h src/*/*/*.h)
C_FILES := $(shell find src tests examples \( -name node_modules -o -name 'release-*' \) -prune -o -name '*.[ch]' -print)
BINDINGS := $(shell find bindings -name generated -prune -o -name '*.ts' -print)

# A folder under tests/ may add its own suite, from a .mk file of its own.
SUITES := test-node test-browser

# Follows a command that runs tests. It exits with 3 if ONLY picks none, which is fine if another suite has some.
NOTE_PICKED = && touch build/picked $(if $(ONE_OF_SEVERAL),|| test $$? = 3)
# usage: $(call node_tests,FOLDER,FILES_AT_ONCE,FILES)
node_tests = mkdir -p build && node --expose-gc tools/run-tests.mjs tests/$1 $(or $2,1) "$$ONLY" $3 $(NOTE_PICKED)
# usage: $(call run_suites,MAKE_ARGUMENTS)
run_suites = rm -f build/picked && $(MAKE) $1 ONE_OF_SEVERAL=1 && \
	{ test -e build/picked || { echo "No test has '$$ONLY' in its name or its file's." >&2; exit 1; }; }

demo: site
	@node tools/serve.mjs

site: package
	node tools/build-site.mjs

check:
	tools/toolchain.sh linters
	$(MAKE) -j$(JOBS) engine
	+@$(call run_suites,-j$(JOBS) lint test-native test-node)

test:
	tools/toolchain.sh linters chromium
	$(MAKE) -j$(JOBS) engine
	$(MAKE) -j$(JOBS) lint
	+@$(call run_suites,$(SUITES))

soak:
	tools/toolchain.sh chromium
	$(MAKE) -j$(JOBS) engine
	MYRIAD_SOAK=1 $(MAKE) package test-node test-browser test-three ONLY='(soak)'
	$(MAKE) fuzz

package: $(MODULES)
	node tools/build-package.mjs

$(MODULES): package-lock.json
	npm ci --ignore-scripts

$(EMCC): tools/toolchain.sh
	tools/toolchain.sh compiler

lint: lint-c lint-js

lint-js: $(MODULES)
	npx biome ci --error-on-warnings
	npx tsc --noEmit

format: $(MODULES)
	@clang-format -i $(C_FILES)
	npx biome check --write

test-node: package
	@$(call node_tests,node,$(JOBS))

test-browser:
	@$(call node_tests,browser)

clean:
	rm -rf build dist

include tools/engine.mk tools/lint-c.mk
-include tests/*/*.mk
