# Builds Debian's source packages as static libraries, by lines such as those of windows/dependencies.txt.
# The script that reads this sets prefix, work (a scratch folder), tools (a compiler's path up to -gcc), cmake_options, and
# the function wanted_dependencies: what the cache is keyed by, a line for the compiler and then one for each package.
# shellcheck shell=bash disable=SC2154

# The recipes. Each runs in the source folder of $package.

with_cmake() {
  cmake -S . -B recipe-build -G Ninja "${cmake_options[@]}" --install-prefix "$prefix" -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_{C,CXX}_FLAGS_RELEASE='-O2 -DNDEBUG -w' -DBUILD_{SHARED_LIBS,TESTING}=OFF -DCMAKE_INSTALL_LIBDIR:PATH=lib "$@"
  cmake --build recipe-build --target install
}

with_meson() {
  cat >windows.ini <<END
[binaries]
c = '$CC'
cpp = '$tools-g++'
ar = '$AR'
windres = '$tools-windres'
[built-in options]
c_args = ['-Wa,-muse-unaligned-vector-move']
[host_machine]
system = 'windows'
cpu_family = 'x86_64'
cpu = 'x86_64'
endian = 'little'
END
  meson setup recipe-build --cross-file windows.ini --prefix "$prefix" --libdir lib --buildtype release --default-library static "$@"
  meson install -C recipe-build
}

# Arguments: the library's name, then sources and flags.
library() {
  rm -f ./*.o
  "$CC" -fPIC -O2 -w -DNDEBUG -c "${@:2}"
  "$AR" rcs "lib$1.a" ./*.o
  archive "$1" "lib$1.a"
}

# Arguments: the library's name, and a static library that has been built.
archive() {
  local version name
  version=$(dpkg-parsechangelog --show-field Version | sed 's/^[0-9]*://')
  install -D "$2" "$prefix/lib/lib$1.a"
  mkdir -p "$prefix/lib/pkgconfig"
  for name in "$package" "lib$1"; do
    printf 'Name: %s\nDescription: \nVersion: %s\nCflags: -I%s\nLibs: -L%s -l%s\n' \
      "$name" "$version" "$prefix/include" "$prefix/lib" "$1" >"$prefix/lib/pkgconfig/$name.pc"
  done
}

headers_under() {
  mkdir -p "$prefix/include/$1"
  cp -r "${@:2}" "$prefix/include/$1"
}

headers() { headers_under . "$@"; }

also_licence() { cp --parents "$@" "$prefix/licences/$package"; }

for_tests_only() { rm -r "${prefix:?}/licences/$package"; }

keep_licence() {
  local names files
  for names in 'licen[cs]e.*|patents|readme.ijg' 'copying|copyright.*'; do # zstd's second is the GPL, which it offers as a choice.
    mapfile -t files < <(find . -maxdepth 1 -xtype f -regextype egrep -iregex "./($names)" ! -name '*.cfg')
    ((${#files[@]} == 0)) || break
  done
  install -D -m 644 -t "$prefix/licences/$package" "${files[@]:-debian/copyright}"
}

# Arguments: a package and its recipe.
build_dependency() {
  local package=$1 folder=$work/$1 log=$work/$1.log
  echo "Building $package" >&2
  debian_source "$work/apt" trixie "$package" "$folder"
  (
    trap 'tail -n 40 "$log" >&3' ERR
    set -E
    cd "$folder" || exit
    # Several lean on a header that libstdc++ no longer includes for them.
    export CC=$tools-gcc AR=$tools-ar CXXFLAGS='-include cstdint' PATH=$PATH:${tools%/*}
    keep_licence
    eval "$2"
  ) 3>&2 >"$log" 2>&1 </dev/null
  rm -rf "$folder"
}

dependencies_are_built() { cmp -s <(wanted_dependencies) "$prefix/built"; }

build_dependencies() {
  ! dependencies_are_built || return 0
  if [[ ! -s $prefix/built || $(wanted_dependencies) != "$(cat "$prefix/built")"* ]]; then
    rm -rf "$prefix"
    mkdir -p "$prefix"
    wanted_dependencies | sed -n 1p >"$prefix/built"
  fi
  local lines line
  mapfile -t -s "$(wc -l <"$prefix/built")" lines < <(wanted_dependencies)
  for line in "${lines[@]}"; do
    build_dependency "${line%% *}" "${line#* }"
    echo "$line" >>"$prefix/built"
  done
  rm -rf "$work"
}
