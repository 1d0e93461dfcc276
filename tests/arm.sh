#!/usr/bin/env bash
# Builds for 64-bit Arm, and runs the vector and catalogue tests under qemu.
# Usage: tests/arm.sh PACKAGE... with Debian's libraries that the tests need. `./dev test-arm` gives them.
set -euo pipefail
cd "$(dirname "$0")/.."
source release/common.sh
root=$cache/arm/root
libraries=$root/usr/lib/aarch64-linux-gnu

unpack_libraries() {
  [[ $(cat "$root/wanted" 2>/dev/null) != "$*" ]] || return 0
  local apt=(private_apt "$cache/arm/apt" deb bookworm -o APT::Architecture=arm64 -o APT::Architectures=arm64) package link
  rm -rf "$cache/arm"
  "${apt[@]}" update
  "${apt[@]}" install --yes --download-only --no-install-recommends libstdc++-12-dev "$@"
  for package in "$cache"/arm/apt/cache/archives/*.deb; do dpkg-deb --extract "$package" "$root"; done
  find "$root" -type l -lname '/*' | while read -r link; do ln -sfn "$root$(readlink "$link")" "$link"; done
  rm -rf "$cache/arm/apt"
  echo "$*" >"$root/wanted"
}

unpack_libraries "$@"
export QEMU_LD_PREFIX=$root QEMU_SET_ENV=LD_LIBRARY_PATH=$libraries:$libraries/blas QEMU_CPU=cortex-a72
export PKG_CONFIG_SYSROOT_DIR=$root PKG_CONFIG_LIBDIR=$libraries/pkgconfig:$root/usr/share/pkgconfig
cmake -S . -B build/arm -G Ninja --log-level=WARNING -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
  -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ -DCMAKE_SYSROOT="$root" \
  -DCMAKE_FIND_ROOT_PATH_MODE_PROGRAM=NEVER -DCMAKE_FIND_ROOT_PATH_MODE_{LIBRARY,INCLUDE,PACKAGE}=ONLY \
  -DCMAKE_EXE_LINKER_FLAGS="-Wl,-rpath-link=$libraries:$libraries/blas:$root/lib/aarch64-linux-gnu" \
  -DCMAKE_CROSSCOMPILING_EMULATOR=qemu-aarch64 -DTONEMILL_TESTS=ON -DTONEMILL_WERROR="${TONEMILL_WERROR:-OFF}"
cmake --build build/arm --target tonemill-tests

qemu-aarch64 build/arm/tonemill info --devices | grep neon
TONEMILL_TESTS_WITHOUT_GPU=1 qemu-aarch64 build/arm/tonemill-tests --gtest_brief=1 \
  --gtest_filter='*Vector*:*Catalogue*:*EachStage*:Stages.*:StoredLooks.*:Curves.*:Compiler.*:Filters.*:Samples.*:Huffman.*'
