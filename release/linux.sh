#!/usr/bin/env bash
# Writes an archive and Python wheels that need only glibc 2.28 to dist. `./dev release linux` installs what it needs.
set -euo pipefail
cd "$(dirname "$0")/.."
source release/common.sh
source release/recipes.sh

glibc=2.28
python_versions=(3.10 3.11 3.12 3.13 3.14)
conda_libraries=(cli11 fmt glslang isa-l jxrlib lcms2 libavif libdeflate 'libheif=*=lgpl*' libhwy libjpeg-turbo libjxl libwebp-base
  'libopencolorio>=2.5' libpng
  libtiff nlohmann_json 'openexr>=3.4' pugixml tbb-devel tomlplusplus xxhash zlib zstd)
from_debian='libb64|libstb|vulkan-loader|vulkan-volk|cpp-httplib|cminpack' # conda-forge lacks them, or brings OpenSSL or BLAS along.

export CONDA_OVERRIDE_GLIBC=$glibc
conda=$cache/linux/conda prefix=$cache/linux/prefix work=$cache/linux/work build=$PWD/build/linux
tools=$conda/bin/x86_64-conda-linux-gnu
cmake_options=(-DCMAKE_C_COMPILER="$tools-gcc" -DCMAKE_CXX_COMPILER="$tools-g++" -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DCMINPACK_LIB_INSTALL_DIR=lib)

wanted_dependencies() {
  echo "glibc $glibc"
  grep -E "^($from_debian) " release/windows/dependencies.txt
}

# older_glibc.py says why. The link proves that nothing else is missing.
fit_opencolorio_to_glibc() {
  local library shim=$conda/lib/libglibc-shim.so
  library=$(realpath "$conda/lib/libOpenColorIO.so")
  [[ ! -f $shim ]] || return 0
  cp "$library" "$library.new" # The original is a hard link into micromamba's cache.
  "$conda/bin/python" -B release/older_glibc.py "$library.new" "${glibc#2.}"
  "$conda/bin/patchelf" --clear-symbol-version stat --clear-symbol-version __libc_single_threaded "$library.new"
  "$conda/bin/patchelf" --add-needed "${shim##*/}" "$library.new"
  mv "$library.new" "$library"
  "$tools-gcc" -O2 -shared -fPIC -Wl,-soname,"${shim##*/}" release/glibc_shim.c -o "$shim"
}

# Arguments: the folder for libraries, the one for licences, then those of bundle.py.
bundle() {
  "$conda/bin/python" -B release/bundle.py --conda "$conda" --glibc "$glibc" --libraries "$1" --licences "$2" \
    --built-in cli11,nlohmann_json,tomlplusplus,libhwy,jxrlib "${@:3}"
  cp -r "$prefix"/licences/* "$2"
}

pack_archive() {
  local name files
  name=tonemill-$(project_version)-linux-x64
  files=$build/$name
  rm -rf "$files"
  cmake -S . -B "$build" -G Ninja --log-level=WARNING "${our_options[@]}" -DTONEMILL_PYTHON=OFF
  cmake --build "$build" --target tonemill tonemill-library manual
  cmake --install "$build" --prefix "$files" --strip >/dev/null
  bundle "$files/lib" "$files/share/doc/tonemill/licences" "$files"/{bin/tonemill,libexec/tonemill/*,lib/libtonemill.so}
  ln -s libstdc++.so.6 "$files/lib/libstdc++.so" # So that an older compiler links the library with this, and not with its own.
  copy_page_licences "$files/share/doc/tonemill/licences"
  tar -C "$build" --owner=0 --group=0 -czf "dist/$name.tar.gz" "$name"
}

# Its argument is Python's version. The engine is compiled once, since all share a build folder.
pack_wheel() {
  local python=$cache/linux/python-$1 wheels=$build/wheels files
  conda_prefix "$python" "python=$1" numpy pip pybind11 scikit-build-core wheel
  rm -rf "$wheels"
  local options=("${our_options[@]}" -U'*Python*' -U'PYTHON_*' -DPython_EXECUTABLE="$python/bin/python"
    -Dpybind11_DIR="$("$python/bin/python" -m pybind11 --cmakedir)")
  CMAKE_ARGS=${options[*]@Q} "$python/bin/python" -m pip --quiet wheel . --no-build-isolation --no-deps --no-index \
    --wheel-dir "$wheels" --config-settings build-dir="$build"
  "$python/bin/wheel" unpack --dest "$wheels" "$wheels"/*.whl >/dev/null
  rm "$wheels"/*.whl
  files=$(echo "$wheels"/*)
  bundle "$files/tonemill.libs" "$(echo "$files"/*.dist-info)/licenses" --rename "$files"/tonemill/{_core*.so,tonemill-jxr}
  cp -r "$(grep -ho '"extracted_package_dir": *"[^"]*' "$python"/conda-meta/pybind11-[0-9]*.json | cut -d'"' -f4)/info/licenses" \
    "$(echo "$files"/*.dist-info)/licenses/pybind11"
  sed -i "s/-linux_x86_64\$/-manylinux_${glibc/./_}_x86_64/" "$files"/*.dist-info/WHEEL
  "$python/bin/wheel" pack --dest-dir dist "$files" >/dev/null
}

conda_prefix "$conda" gxx_linux-64 "sysroot_linux-64=$glibc" patchelf python "${conda_libraries[@]}"
fit_opencolorio_to_glibc
build_dependencies
export PKG_CONFIG_LIBDIR=$conda/lib/pkgconfig:$conda/share/pkgconfig
our_options=("${cmake_options[@]}" -DCMAKE_PREFIX_PATH="$prefix;$conda" -DCMAKE_IGNORE_PREFIX_PATH='/usr;/usr/local;/'
  -DCMAKE_INSTALL_LIBDIR=lib -DCMAKE_INSTALL_RPATH="$conda/lib" -DTONEMILL_PAGE_DIR="$PWD/build/page")
mkdir -p dist
pack_archive
for version in "${python_versions[@]}"; do pack_wheel "$version"; done
ls dist/*linux*
