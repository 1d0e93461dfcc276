# Builds dependencies.txt into a cache outside the checkout.
# shellcheck shell=bash source-path=SCRIPTDIR/../..
source release/common.sh
source release/recipes.sh

export TONEMILL_WINDOWS_COMPILER=$cache/windows/compiler TONEMILL_WINDOWS_PREFIX=$cache/windows/prefix
prefix=$TONEMILL_WINDOWS_PREFIX
tools=$TONEMILL_WINDOWS_COMPILER/bin/x86_64-w64-mingw32
toolchain=$PWD/release/windows/toolchain.cmake
work=$cache/windows/work
cmake_options=(--toolchain "$toolchain")
compiler_package=gxx_win-64=15

wanted_dependencies() {
  echo "$compiler_package $(sha256sum <"$toolchain")"
  grep -v '^#' release/windows/dependencies.txt
}
