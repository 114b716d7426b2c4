# make demo    serve the demos; needs only Node
# make site    build the demos as static files in build/site
# make test    build, lint, type-check and run every test; installs what is missing
# make engine  rebuild bindings/generated/ from the C
# make bench   run the benchmarks
# make format  format all code

.PHONY: demo site test engine package lint format test-node test-browser clean
.DELETE_ON_ERROR:
.DEFAULT_GOAL := package

JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
MODULES := node_modules/.package-lock.json
EMCC := build/toolchain/emcc
C_FLAGS := -std=c11 -Wall -Wextra -Werror -Isrc -Isrc/include -isystem build/toolchain/include -Ibuild/shaders

# CMakeLists.txt lists the same folders.
sources_in = $(sort $(wildcard $(patsubst %,src/%/*.c,$1)))
CORE_SOURCES := $(call sources_in,base kernels pool spatial)
PORTABLE_SOURCES := $(CORE_SOURCES) $(call sources_in,gpu render)
WEB_SOURCES := $(call sources_in,gpu/webgl2 gpu/webgpu render/web simulation)
C_HEADERS := $(wildcard src/*/*.h src/*/*/*.h)
C_FILES := $(shell find src tests examples -name node_modules -prune -o -name '*.[ch]' -print)
BINDINGS := $(shell find bindings -name generated -prune -o -name '*.ts' -print)

# A folder under tests/ may add its own suite, from a .mk file of its own.
SUITES := test-node test-browser

demo: site
	@node tools/serve.mjs

site: package
	node tools/build-site.mjs

test:
	tools/toolchain.sh linters chromium
	$(MAKE) -j$(JOBS) engine
	$(MAKE) package
	$(MAKE) -j$(JOBS) lint
	$(MAKE) $(SUITES)

package: $(MODULES)
	node tools/build-package.mjs

$(MODULES): package-lock.json
	npm ci --ignore-scripts

$(EMCC): tools/toolchain.sh
	tools/toolchain.sh compiler

lint: $(MODULES) lint-c
	npx biome ci --error-on-warnings
	npx tsc --noEmit

format: $(MODULES)
	@clang-format -i $(C_FILES)
	npx biome check --write

test-node:
	node --expose-gc --test tests/node/*.test.mjs

test-browser:
	node --test --test-concurrency=1 tests/browser/*.test.mjs

clean:
	rm -rf build dist

include tools/engine.mk
-include tests/*/*.mk
