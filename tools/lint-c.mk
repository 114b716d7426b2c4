# Checking the C: its format, its layers, and clang-tidy on each file that has changed.

.PHONY: lint-c

TIDIED := $(patsubst %,build/tidy/%.ok,$(filter %.c,$(C_FILES)))
# The code is read natively, with only the graphics headers taken from Emscripten.
TIDY_FLAGS := $(C_FLAGS) -D__EMSCRIPTEN__ -idirafter build/sysroot/include

lint-c: $(TIDIED)
	@echo clang-format
	@clang-format --dry-run --Werror $(C_FILES)
	node tools/check-layers.mjs src

build/tidy/%.ok: % .clang-tidy | build/sysroot $(SHADERS)
	@mkdir -p $(@D)
	@echo clang-tidy $<
	@clang-tidy --quiet $< -- $(TIDY_FLAGS) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@$(CC) $(TIDY_FLAGS) -w -MM -MP -MT $@ -MF $@.d $<
	@touch $@

build/sysroot: | $(EMCC)
	ln -sfn "$$($(EMCC) --cflags | sed -E 's/.*--sysroot=([^ ]+).*/\1/')" $@

-include $(TIDIED:=.d)
