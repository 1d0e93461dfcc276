#!/usr/bin/env bash
# Installs a build into a new prefix, and builds examples/library against it outside the tree, in both ways.
# Usage: tests/library.sh BUILD_FOLDER
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cmake --install "$1" --prefix "$scratch/prefix" >/dev/null
cp -r "$(dirname "$0")/../examples/library" "$scratch/example"
cd "$scratch"

cmake -S example -B with-cmake -G Ninja -DCMAKE_PREFIX_PATH="$scratch/prefix" >/dev/null
cmake --build with-cmake >/dev/null
with-cmake/render-ramp | grep -q "did you mean 'stops'"
mv ramp.png first.png

PKG_CONFIG_PATH=$(dirname "$(find prefix -name tonemill.pc)")
export PKG_CONFIG_PATH
read -ra flags < <(pkg-config --cflags --libs tonemill)
"${CXX:-c++}" -std=c++20 example/render_ramp.cpp "${flags[@]}" -o with-pkg-config
LD_LIBRARY_PATH=$(pkg-config --variable=libdir tonemill) ./with-pkg-config >/dev/null
cmp first.png ramp.png
prefix/bin/tonemill info ramp.png | grep -q 'width  *512'
echo "The installed library works through find_package and pkg-config."
