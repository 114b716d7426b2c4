# The C library as C programmers get it: built by CMake, installed, and used from outside the tree.

.PHONY: test-library example-c
SUITES += test-library

EMSCRIPTEN := build/toolchain/with-emscripten
CMAKE_BUILD := --parallel $(JOBS) >/dev/null

build/library/%.installed: FORCE | $(EMCC)
	@tools/toolchain.sh cmake_and_pkg_config
	@echo cmake --install build/library/$*
	@$(if $(filter web,$*),$(EMSCRIPTEN) emcmake) cmake -S . -B build/library/$*.build -DCMAKE_C_FLAGS='$(WARNINGS)' \
		-DBUILD_SHARED_LIBS=$(if $(filter shared,$*),ON,OFF) -DCMAKE_INSTALL_LIBDIR=lib >/dev/null
	@MAKEFLAGS= $(EMSCRIPTEN) cmake --build build/library/$*.build $(CMAKE_BUILD)
	@rm -rf build/library/$*
	@cmake --install build/library/$*.build --prefix build/library/$* >/dev/null

example-c: build/library/web.installed
	@$(EMSCRIPTEN) emcmake cmake -S examples/c -B build/examples/c -DCMAKE_BUILD_TYPE=Release \
		-Dmyriad_DIR='$(CURDIR)/build/library/web/lib/cmake/myriad' >/dev/null
	@MAKEFLAGS= $(EMSCRIPTEN) cmake --build build/examples/c $(CMAKE_BUILD)

test-library: $(patsubst %,build/library/%.installed,static shared web)
	@$(MAKE) -s -j$(JOBS) build/native/threaded/run-threads
	@$(call node_tests,library)
