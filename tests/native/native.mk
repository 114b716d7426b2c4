# The C that compiles natively, tested under AddressSanitizer and UndefinedBehaviorSanitizer.
#
# make test-native [ONLY=text]  the tests, or those with the text in their name or their file's
# make fuzz [FUZZ_SECONDS=600]  each fuzzer in turn; build/native/fuzzed/NAME FILE replays a finding
# make coverage                 all the tests, and their line coverage, which must reach 95%

.PHONY: test-native test-fuzz fuzz coverage
SUITES += $(if $(ONLY),test-native,coverage test-fuzz)

NATIVE_SOURCES := $(PORTABLE_SOURCES) src/simulation/kernel_program.c
KERNEL_TESTS := $(sort $(wildcard tests/native/kernels/*.test.c))
NATIVE_TESTS := $(KERNEL_TESTS) $(sort $(wildcard tests/native/*.test.c))
NATIVE_RUNNER := tests/native/support/runner.c
NATIVE_SUPPORT := $(filter-out $(NATIVE_RUNNER),$(wildcard tests/native/support/*.c))

# Wasm has no fused multiply-add.
NATIVE_FLAGS := -g -O1 -fno-omit-frame-pointer -ffp-contract=off
NATIVE_FLAGS_checked := -fsanitize=address,undefined -fno-sanitize-recover=all
NATIVE_FLAGS_fuzzed := $(NATIVE_FLAGS_checked) -fsanitize=fuzzer-no-link
NATIVE_FLAGS_threaded := -fsanitize=thread -pthread
build/native/checked/src/%.o: NATIVE_FLAGS += -fprofile-instr-generate -fcoverage-mapping

# usage: $(call native_objects,FLAVOUR,SOURCES)
native_objects = $(patsubst %.c,build/native/$1/%.o,$2)

define native_flavour
build/native/$1/%.o: %.c | build/native/toolchain.ok
	@mkdir -p $$(@D)
	@clang $(C_FLAGS) $$(NATIVE_FLAGS) $(NATIVE_FLAGS_$1) -MMD -MP -c $$< -o $$@
endef
$(foreach flavour,checked fuzzed threaded,$(eval $(call native_flavour,$(flavour))))

build/native/run-tests: $(call native_objects,checked,$(NATIVE_SOURCES) $(NATIVE_SUPPORT) $(NATIVE_RUNNER) $(NATIVE_TESTS))
	@echo clang -o $@
	@clang $(NATIVE_FLAGS_checked) -fprofile-instr-generate $^ -lm -o $@

# tests/library runs it.
build/native/threaded/run-threads: $(call native_objects,threaded,$(NATIVE_SOURCES) $(NATIVE_SUPPORT) tests/native/threads.c)
	@echo clang -o $@
	@clang $(NATIVE_FLAGS_threaded) $^ -lm -o $@

build/native/toolchain.ok: tools/toolchain.sh | $(EMCC)
	tools/toolchain.sh sanitizers
	@mkdir -p $(@D) && touch $@

# Wasm SIMD is the path that users run, so the engine's own objects of the kernels are tested too.
build/native/kernel-tests.cjs: $(KERNEL_TESTS) $(NATIVE_RUNNER) $(addprefix tests/native/support/,allocator.c check.c choices.c scenes.c) \
		$(filter build/wasm/base/% build/wasm/kernels/%,$(THREE_OBJECTS)) $(wildcard tests/native/*/*.h)
	@mkdir -p $(@D)
	@echo emcc -o $@
	@$(EMCC) $(C_FLAGS) -O1 $(WASM_FLAGS) -sENVIRONMENT=node,worker -sEXIT_RUNTIME -sSTACK_SIZE=256KB $(filter-out %.h,$^) -o $@

test-native:
	@$(MAKE) -s -j$(JOBS) build/native/run-tests $(if $(ONLY),,build/native/kernel-tests.cjs)
	$(if $(ONLY),,node build/native/kernel-tests.cjs)
	@LLVM_PROFILE_FILE=build/native/tests.profraw build/native/run-tests "$$ONLY" $(NOTE_PICKED)

FUZZERS := $(patsubst tests/native/fuzz/%.c,build/native/fuzzed/%,$(wildcard tests/native/fuzz/*.c))
FUZZ_SECONDS ?= 600
FUZZ_FLAGS := -max_len=1024 -len_control=0 -verbosity=0 -print_funcs=0 -print_final_stats=1 -artifact_prefix=build/native/

# The checks' own branches and comparisons would only distract the fuzzers.
$(FUZZERS): build/native/fuzzed/%: build/native/fuzzed/tests/native/fuzz/%.o \
		$(call native_objects,fuzzed,$(NATIVE_SOURCES)) $(call native_objects,checked,$(NATIVE_SUPPORT))
	@echo clang -o $@
	@clang $(NATIVE_FLAGS_checked) -fsanitize=fuzzer $^ -lm -o $@

test-fuzz:
	@$(MAKE) -s -j$(JOBS) $(FUZZERS)
	build/native/fuzzed/calls $(FUZZ_FLAGS) -seed=1 -runs=1000
	build/native/fuzzed/snapshots $(FUZZ_FLAGS) -seed=1 -runs=20000

fuzz:
	@$(MAKE) -s -j$(JOBS) $(FUZZERS)
	for fuzzer in $(FUZZERS); do mkdir -p $$fuzzer.corpus && \
		$$fuzzer $(FUZZ_FLAGS) -max_total_time=$(FUZZ_SECONDS) $$fuzzer.corpus || exit; done

COVERED := build/native/run-tests -instr-profile=build/native/tests.profdata src

coverage: test-native
	llvm-profdata merge build/native/tests.profraw -o build/native/tests.profdata
	llvm-cov show $(COVERED) >build/native/coverage.txt
	llvm-cov export -summary-only $(COVERED) | node tests/native/report-coverage.mjs 95

-include $(shell find build/native -name '*.d' 2>/dev/null)
