# Building the two engines: the root entry's, and the three.js entry's, which has no renderer.

WASM_FLAGS := -msimd128 -msse2 -sSHARED_MEMORY
GRAPHICS_FLAGS := -sUSE_WEBGPU -Wno-deprecated -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 \
	-sGL_SUPPORT_AUTOMATIC_ENABLE_EXTENSIONS=0 -sGL_ENABLE_GET_PROC_ADDRESS=0 -sGL_TRACK_ERRORS=0 \
	-sGL_WORKAROUND_SAFARI_GETCONTEXT_BUG=0 -sEXPORTED_RUNTIME_METHODS=GL,WebGPU --js-library src/bridge/graphics.js

# The bindings make the memory, with as many 64 KiB pages as this header says.
INITIAL_BYTES = $$((65536 * $(shell sed -n 's/.*MYR_INITIAL_HEAP_PAGES = \([0-9]*\).*/\1/p' src/bridge/bridge.h)))

# One ES module that starts synchronously and uses no eval. The memory is shared, though there are no threads,
# because only then do the caller's typed arrays outlive a growth of the heap. The smaller emmalloc overflows near
# 4 GiB, and then hands out memory that does not exist.
LINK_FLAGS := -O3 --no-entry -nostdlib++ -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web,worker -sSINGLE_FILE \
	-sWASM_ASYNC_COMPILATION=0 -sDYNAMIC_EXECUTION=0 -sFILESYSTEM=0 -sTEXTDECODER=2 -sMALLOC=dlmalloc \
	-sSTACK_SIZE=256KB -sIMPORTED_MEMORY -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=$(INITIAL_BYTES) -sMAXIMUM_MEMORY=4GB \
	-sINCOMING_MODULE_JS_API=wasmMemory --js-library src/bridge/host.js --js-library src/bridge/unpack.js

SHADERS := $(patsubst %,build/shaders/%.inc,$(notdir $(wildcard src/render/shaders/* src/simulation/*.wgsl)))
vpath %.glsl src/render/shaders
vpath %.wgsl src/render/shaders src/simulation

wasm_objects = $(patsubst src/%.c,build/wasm/%.o,$1)
THREE_OBJECTS := $(call wasm_objects,$(CORE_SOURCES) src/bridge/pools.c)
ROOT_OBJECTS := $(call wasm_objects,$(PORTABLE_SOURCES) $(WEB_SOURCES) $(call sources_in,bridge))

# The files in which the benchmarks spend their time are optimised for speed, and the rest for size.
HOT := base/bitset kernels/bounds kernels/check kernels/compose kernels/cull kernels/depth kernels/gather \
	kernels/packed kernels/sort pool/batch pool/block pool/bulk pool/defragment pool/handles pool/indices \
	pool/instances pool/model_column pool/ranges render/draw_ranges spatial/block_index spatial/draw_list \
	spatial/hilbert spatial/order spatial/part_groups spatial/part_list spatial/posed_instance spatial/pyramid \
	spatial/spheres spatial/tree spatial/tree_search
OPTIMIZE = $(if $(filter $(HOT),$*),-O3,-Os)

engine: bindings/generated/root-engine.js bindings/generated/three-engine.js

# Always, since a checkout may have put another file there.
bindings/generated/%-engine.js: build/%-engine.js FORCE
	@node tools/pack-engine.mjs $< $@
FORCE:

build/three-engine.js: $(THREE_OBJECTS)
build/root-engine.js: $(ROOT_OBJECTS)
build/root-engine.js: LINK_FLAGS += $(GRAPHICS_FLAGS)
build/%-engine.js: build/%-exports.txt $(wildcard src/bridge/*.js) tools/engine.mk
	@echo emcc -o $@
	@$(EMCC) $(WASM_FLAGS) $(LINK_FLAGS) -sEXPORTED_FUNCTIONS=@build/$*-exports.txt $(filter %.o,$^) -o $@

build/wasm/%.o: src/%.c tools/engine.mk | $(EMCC) $(SHADERS)
	@mkdir -p $(@D)
	@echo emcc $<
	@$(EMCC) $(C_FLAGS) $(OPTIMIZE) $(WASM_FLAGS) -MMD -MP -c $< -o $@

build/shaders/%.inc: % tools/embed-shader.mjs
	node tools/embed-shader.mjs $< $@

# A list keeps its date when nothing in it changes, which spares the link.
build/root-exports.txt build/three-exports.txt: build/abi.stamp ;
build/abi.stamp: $(BINDINGS) $(C_HEADERS) tools/generate-abi.mjs tools/enum-constants.mjs | $(EMCC)
	@node tools/generate-abi.mjs bindings/generated/abi.ts build $(EMCC) $(C_FLAGS) $(WASM_FLAGS)
	@touch $@

.SECONDARY: $(SHADERS)
-include $(ROOT_OBJECTS:.o=.d)
