# Builds for Windows in build/windows, and packs that. The build runs its own small tools under wine.
# shellcheck shell=bash source-path=SCRIPTDIR/../..
source release/windows/dependencies.sh

windows_build=$PWD/build/windows
wine=$windows_build/run-wine

# With a Windows of its own, which is stopped when the script ends. A crash must not wait for a debugger.
start_wine() {
  export WINEPREFIX=$windows_build/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe,winemenubuilder.exe=' LC_ALL=C.UTF-8
  mkdir -p "$WINEPREFIX"
  # Debian's wine64 has no preloader, so now and then a randomised heap lands where Windows's fixed pages belong.
  local fixed_addresses='setarch --addr-no-randomize'
  $fixed_addresses true 2>/dev/null || fixed_addresses=
  printf '#!/bin/sh\nexec %s /usr/lib/wine/wine64 "$@"\n' "$fixed_addresses" >"$wine"
  chmod +x "$wine"
  trap stop_wine EXIT
  # Into a file, since what they leave running would hold a pipe open.
  { /usr/lib/wine/wineserver --persistent && "$wine" wineboot --init; } >"$windows_build/wine.log" 2>&1 </dev/null
}

stop_wine() { /usr/lib/wine/wineserver --kill || true; }

# Arguments: the targets.
build_for_windows() {
  conda_prefix "$TONEMILL_WINDOWS_COMPILER" "$compiler_package"
  build_dependencies
  cmake -S . -B "$windows_build" -G Ninja --log-level=WARNING "${cmake_options[@]}" -DCMAKE_CROSSCOMPILING_EMULATOR="$wine" \
    -DTONEMILL_TESTS=ON -DTONEMILL_WERROR="${TONEMILL_WERROR:-OFF}" -DTONEMILL_PAGE_DIR="$PWD/build/page" \
    -DCMAKE_INSTALL_BINDIR=. -DCMAKE_INSTALL_DOCDIR=docs
  cmake --build "$windows_build" --target "$@"
}

# Its argument is the folder to fill.
gather_windows_files() {
  rm -rf "$1"
  cmake --install "$windows_build" --prefix "$1" --strip >/dev/null
  mv "$1/docs/copyright" "$1/LICENSE.txt"
  cp -r "$prefix/licences" "$1"
  copy_page_licences "$1/licences"
  install -D -m 644 -t "$1/licences/gcc-runtime" "$TONEMILL_WINDOWS_COMPILER"/share/licenses/gcc-libs/RUNTIME.LIBRARY.EXCEPTION
}

# Its argument is the folder to write the zip and the installer to.
pack_for_windows() {
  local version name files removals=$windows_build/removals.nsh
  version=$(project_version)
  name=tonemill-$version-windows-x64
  files=$windows_build/$name
  gather_windows_files "$files"
  mkdir -p "$1"
  rm -f "$1/$name.zip"
  (cd "$windows_build" && zip -qr "$1/$name.zip" "$name")
  # shellcheck disable=SC2016,SC1003 # NSIS expands it.
  find "$files" -mindepth 1 -depth -type d -printf 'RMDir "$INSTDIR/%P"\n' -o -printf 'Delete "$INSTDIR/%P"\n' | tr / '\\' >"$removals"
  makensis -V2 -WX -DVERSION="$version" -DFILES="$files" -DREMOVALS="$removals" -DHELPER="$windows_build/user-path.exe" \
    -DOUTPUT="$1/$name-setup.exe" release/windows/installer.nsi
}
