#!/usr/bin/env bash
# Finds or installs what building and testing need. What is on PATH comes first, then micromamba or conda and
# apt; where none of them serves, it prints the command to run.
#
# usage: toolchain.sh compiler|linters|sanitizers|cmake_and_pkg_config|chromium|firefox|webkit...
# `compiler` leaves in build/toolchain: emcc; with-emscripten, which runs a command with Emscripten's tools on PATH;
# and include, with a link to cglm.
set -euo pipefail

EMSCRIPTEN=4.0.9
cache=${MYRIAD_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/myriad-mesh}
links=build/toolchain

has() { command -v "$1" >/dev/null; }

give_up() {
    printf '\n%s is needed, and could not be installed. Run this, then try again:\n\n' "$1" >&2
    shift
    printf '    %s\n' "$@" >&2
    exit 1
}

# usage: install_packages WHAT HOMEBREW_COMMAND DEBIAN_PACKAGE...
install_packages() {
    local what=$1 brew=$2 sudo=
    shift 2
    if [ "$(uname)" = Darwin ]; then give_up "$what" "$brew"; fi
    if [ "$(id -u)" != 0 ]; then sudo='sudo -n'; fi
    echo "Installing $what"
    has apt-get && $sudo apt-get update -qq &&
        $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null ||
        give_up "$what" "sudo apt-get update && sudo apt-get install $*"
}

# usage: install_from_conda PACKAGE VERSION PROGRAM
install_from_conda() {
    local conda
    if [ -x "$cache/$1/bin/$3" ]; then return; fi
    conda=$(command -v micromamba || command -v mamba || command -v conda) || return
    echo "Installing $1 $2 into $cache/$1"
    rm -rf "${cache:?}/$1"
    "$conda" create -y -q -p "$cache/$1" --override-channels -c conda-forge "$1=$2" >/dev/null
}

find_emscripten() {
    local settings
    if has emcc && emcc --version 2>/dev/null | grep -qw -m1 "$EMSCRIPTEN"; then
        settings="PATH='$(dirname "$(command -v emcc)")':\$PATH"
    # The binaryen that comes with conda-forge's Emscripten is too old to optimise.
    elif install_from_conda emscripten $EMSCRIPTEN emcc && install_from_conda binaryen 121 wasm-opt; then
        settings="PATH='$cache/emscripten/bin':\$PATH EM_BINARYEN_ROOT='$cache/binaryen' EMCC_CFLAGS=-Wno-version-check"
    else
        give_up "Emscripten $EMSCRIPTEN" "git clone https://github.com/emscripten-core/emsdk.git ~/emsdk" \
            "~/emsdk/emsdk install $EMSCRIPTEN && ~/emsdk/emsdk activate $EMSCRIPTEN" "source ~/emsdk/emsdk_env.sh"
    fi
    printf '#!/bin/sh\nexport %s\nexec "$@"\n' "$settings" >$links/with-emscripten
    printf '#!/bin/sh\nexport %s\nexec emcc "$@"\n' "$settings" >$links/emcc
    chmod +x $links/with-emscripten $links/emcc
}

# Only cglm is linked: the host's other headers must not reach emcc.
link_cglm() {
    local folder
    for folder in ${CGLM_INCLUDE:-} /usr/include /usr/local/include /opt/homebrew/include; do
        if [ -f "$folder/cglm/cglm.h" ]; then
            ln -sfn "$folder/cglm" $links/include/cglm
            return
        fi
    done
    return 1
}

compiler() {
    mkdir -p $links/include
    has "${CC:-cc}" || install_packages "A C compiler" "xcode-select --install" gcc libc6-dev
    link_cglm || { install_packages cglm "brew install cglm" libcglm-dev && link_cglm; }
    find_emscripten
}

linters() {
    has clang-format && has clang-tidy ||
        install_packages "clang-format with clang-tidy" "brew install llvm@14" clang-format clang-tidy
}

# Clang with the runtimes of its sanitizers and of libFuzzer, and LLVM's tools for coverage and stack traces.
sanitizers() {
    has clang && has llvm-cov && has llvm-profdata &&
        echo 'int LLVMFuzzerTestOneInput(void) { return 0; }' |
        clang -x c -fsanitize=fuzzer,address,undefined - -o $links/sanitizers-probe 2>/dev/null ||
        install_packages "Clang with its sanitizers" "brew install llvm@14" clang llvm libclang-rt-dev
}

cmake_and_pkg_config() {
    has cmake && has pkg-config || install_packages "CMake with pkg-config" "brew install cmake pkgconf" cmake pkgconf
}

chromium() {
    node tools/find-chromium.mjs >/dev/null 2>&1 || install_packages Chromium "brew install --cask chromium" chromium
}

# On Linux, Firefox and WebKitGTK draw only in a window. Xvfb gives them one, and Mesa both graphics APIs in software.
software_display() {
    local library complete=yes
    if [ "$(uname)" = Darwin ]; then return; fi
    for library in libEGL.so.1 libEGL_mesa.so.0 libGL.so.1 libGLESv2.so.2 libvulkan.so.1 libvulkan_lvp.so; do
        PATH=$PATH:/sbin ldconfig -p | grep -F "$library" >/dev/null || complete=
    done
    [ "$complete" ] && has Xvfb || install_packages "Xvfb with Mesa" "" \
        xvfb libegl1 libegl-mesa0 libgl1 libgles2 libgl1-mesa-dri libvulkan1 mesa-vulkan-drivers
}

firefox() {
    software_display
    has firefox-esr || type -P firefox >/dev/null || [ -d /Applications/Firefox.app ] ||
        install_packages Firefox "brew install --cask firefox" firefox-esr
}

webkit() {
    software_display
    has WebKitWebDriver || install_packages WebKitGTK "(WebKitGTK runs only on Linux)" webkit2gtk-driver
}

for need in "$@"; do "$need"; done
