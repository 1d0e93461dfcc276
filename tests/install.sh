#!/usr/bin/env bash
# Tries each way to install the committed tree, outside the checkout and with the build folder gone.
# Usage: tests/install.sh [source] [python] [conda]. `./dev test-install` installs what it needs.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
url=file://$checkout
scratch=$(mktemp -d)
as_root=()
((EUID == 0)) || as_root=(sudo)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
printf 'PF\n1 1\n-1\n\0\0\x80\x3f\0\0\x80\x3f\0\0\x80\x3f' >white.pfm

# Its argument is the program.
render_and_edit() {
  rm -f white.png printed
  "$1" render white.pfm --look reinhard --no-dither -o white.png
  "$1" info white.png | grep -q 'mean  *0.7372549' # 188, the sRGB code of a half.
  mkfifo printed
  "$1" edit white.pfm --no-browser >printed &
  local server=$! address status=0
  read -r address <printed
  CHROMIUM=$(command -v chromium) node "$checkout/apps/editor/tests/opens.mjs" "$address" || status=$?
  kill "$server"
  wait "$server"
  return "$status"
}

try_source() {
  git clone --quiet "$url" clone
  clone/dev package
  cmake --install clone/build --prefix prefix >/dev/null
  mv clone/build/*.deb .
  rm -rf clone
  render_and_edit prefix/bin/tonemill

  ! dpkg -s tonemill &>/dev/null || { echo "the package tonemill is installed already; remove it first" >&2 && exit 1; }
  "${as_root[@]}" apt-get install -y -qq --no-install-recommends ./tonemill_*.deb >/dev/null
  trap '"${as_root[@]}" dpkg --purge tonemill >/dev/null; rm -rf "$scratch"' EXIT
  dpkg-deb --field tonemill_*.deb Depends | grep -q libopenexr
  render_and_edit /usr/bin/tonemill
  # Some minimal systems leave manual pages out when they install.
  dpkg-deb --fsys-tarfile tonemill_*.deb | tar -xO ./usr/share/man/man1/tonemill.1 | groff -man -Tutf8 -P-cbou | grep -- --peak-nits >/dev/null
  bash -c '. /usr/share/bash-completion/completions/tonemill; COMP_WORDS=(tonemill render --look) COMP_CWORD=3
    _tonemill tonemill elden --look; [[ ${COMPREPLY[*]} == elden-ring ]]'
  echo "A build from git and the .deb both render and open the editor."
}

try_python() {
  micromamba create --yes --quiet --prefix "$scratch/python" --channel conda-forge python=3.12 'numpy>=2' pip pybind11 scikit-build-core
  local pip=(python/bin/python -m pip --quiet) only_ours=(--no-build-isolation --no-deps --no-index)
  local render='import tonemill; tonemill.write("out.png", picture := tonemill.render(tonemill.read("white.pfm"), "reinhard")); assert abs(int(picture[0, 0, 0]) - 188) <= 1'
  git clone --quiet "$url" for-wheel
  "${pip[@]}" wheel "${only_ours[@]}" ./for-wheel
  rm -rf for-wheel
  for source in tonemill-*.whl "git+$url"; do
    "${pip[@]}" install "${only_ours[@]}" "$source"
    python/bin/python -c "$render"
    "${pip[@]}" uninstall --yes tonemill
  done
  echo "The wheel and pip's build from git both render."
}

try_conda() {
  local prefix=${TONEMILL_CONDA_PREFIX:-$scratch/conda}
  [[ -d $prefix ]] || micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge gxx_linux-64 cmake ninja pkg-config \
    cli11 cminpack cpp-httplib fmt xxhash glslang gmock gtest isa-l jxrlib lcms2 libavif libdeflate libhwy libjpeg-turbo libpng libtiff \
    nlohmann_json 'opencolorio>=2.5' 'openexr>=3.4' pugixml rapidcheck spirv-tools tbb-devel tomlplusplus zlib zstd
  # conda-forge lacks these few headers and libb64, so they are Debian's.
  mkdir -p borrowed/include borrowed/lib
  cp -r /usr/include/{b64,stb,vk_video,vulkan,volk.c,volk.h} borrowed/include
  cp /usr/lib/*/libb64.a borrowed/lib
  micromamba run --prefix "$prefix" sh -ec "
    cmake -S '$checkout' -B with-conda -G Ninja --log-level=WARNING -DTONEMILL_TESTS=ON -DCMAKE_PREFIX_PATH='$prefix;$scratch/borrowed'
    cmake --build with-conda --target tonemill-tests"
  with-conda/tonemill-tests --gtest_brief=1
  with-conda/tonemill-tests --gtest_filter='NewerLibraries.*' | tee newer.log
  if grep -q SKIPPED newer.log; then exit 1; fi
}

(($#)) || set -- source python conda
for way in "$@"; do "try_$way"; done
