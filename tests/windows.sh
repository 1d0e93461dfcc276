#!/usr/bin/env bash
# Builds for Windows, and tests that under wine. `./dev test-windows` builds Linux's tests first, which this uses too.
# Usage: tests/windows.sh [PART...], of: unit, commands, pictures, interrupt, editor, installer, speed. By default all but speed.
set -euo pipefail
cd "$(dirname "$0")/.."
source release/windows/build.sh
checkout=$PWD
scratch=$windows_build/scratch
export TONEMILL_TESTS_UNVALIDATED=1 # wine has no validation layers.

# What wine cannot be made to do, or Windows has no word for.
unfit_tests=(
  '*Submit*' '*Farm*' 'Parity.AMeteredSequence*' # They stand a shell script in for Slurm.
  'Baking.AnOcioView*' # Linux's ocioconvert cannot follow the Windows paths in the config.
  UsersFiles.APipeInAFolderIsPassedOver
  Formats.ADecoderThatLoopsIsEnded # Windows.AProgramThatNeverEndsIsEnded stands for it.
  Videos.WithoutFfmpegLeaveNothing # Windows.SaysHowToGetFfmpeg stands for it.
)

# wine needs a display for Vulkan.
start_display() {
  mkfifo "$scratch/display"
  Xvfb -displayfd 3 -nolisten tcp 3>"$scratch/display" >/dev/null 2>&1 &
  display_server=$!
  DISPLAY=:$(head -n 1 "$scratch/display")
  export DISPLAY
}

# bin/tonemill runs the Windows program, with stand-ins for ffmpeg.exe and ffprobe.exe on its PATH, and bin/cmd a batch file.
write_launcher() {
  mkdir "$scratch/bin"
  cp tests/windows/ffmpeg_bridge.sh "$windows_build/bridge"
  cp "$windows_build"/bridge/{ffmpeg,ffprobe}.exe
  printf '#!/bin/bash\nWINEPATH=%q exec %q %q "$@"\n' "Z:$windows_build/bridge" "$wine" "$windows_build/tonemill.exe" >"$scratch/bin/tonemill"
  printf '#!/bin/bash\nWINEPATH=%q exec %q cmd /c "$@"\n' "Z:$windows_build" "$wine" >"$scratch/bin/cmd"
  chmod +x "$scratch"/bin/*
  mkdir -p "$scratch/share" "$WINEPREFIX/dosdevices/unc/server"
  ln -sfn "$scratch/share" "$WINEPREFIX/dosdevices/unc/server/share"
}

tonemill() { "$scratch/bin/tonemill" "$@"; }

# Arguments: a command that runs GoogleTest's tests, which are shared between two processes.
in_two_shards() {
  local shard status=0 processes=()
  for shard in 0 1; do
    GTEST_TOTAL_SHARDS=2 GTEST_SHARD_INDEX=$shard timeout "${TONEMILL_TEST_SECONDS:-1200}" "$@" >"$scratch/shard-$shard.log" 2>&1 </dev/null &
    processes+=($!)
  done
  for shard in 0 1; do wait "${processes[shard]}" || status=$?; done
  cat "$scratch"/shard-?.log | tr -d '\r' >"$scratch/tests.log"
  grep -vE '^\[ +(RUN|OK|SKIPPED) +\]|^\[-+\]|^$|: Skipped$|^skipped: it needs sh' "$scratch/tests.log"
  return "$status"
}

test_unit() {
  in_two_shards "$wine" "$windows_build/tonemill-tests.exe"
  awk '/^\[ RUN/ { name = $4 } /^skipped: it needs sh/ { print name }' "$scratch/tests.log" >"$windows_build/need-a-shell"
}

# Those that need a shell, the manual's commands among them: Linux's tests, on the Windows program.
test_commands() {
  echo "Skipped under wine: ${unfit_tests[*]}"
  TONEMILL_TESTS_WINDOWS_PROGRAM=$scratch/bin/tonemill in_two_shards build/tonemill-tests \
    --gtest_filter="$(paste -sd: "$windows_build/need-a-shell")-$(IFS=: && echo "${unfit_tests[*]}")"
}

test_pictures() (
  local linux=$checkout/build/tonemill look picture
  mkdir -p "$scratch/pictures"/{linux,windows} && cd "$scratch/pictures"
  "$checkout/build/make-scene" scene.exr 320
  for look in "$checkout"/looks/*.toml; do
    look=$(basename "$look" .toml)
    "$linux" render scene.exr --exposure auto --look "$look" -o "linux/$look.png"
    tonemill render scene.exr --exposure auto --look "$look" -o "windows/$look.png"
  done 2>/dev/null
  if [[ -d $checkout/../shared/corpus ]]; then
    "$linux" render "$checkout"/../shared/corpus/{photos,exr,dds} -o linux/corpus || true # Some are there to be refused.
    tonemill render "$checkout"/../shared/corpus/{photos,exr,dds} -o windows/corpus || true
  fi 2>/dev/null

  # A look that is saved on one system opens on the other.
  mkdir luts && cp "$checkout/examples/warm.cube" 'luts/wärm.cube'
  "$linux" export --look gt7 --exposure -12 --stage 'lut file=luts/wärm.cube' -o looks/linux.toml
  tonemill export --look gt7 --exposure -12 --stage 'lut file=luts\wärm.cube' -o 'looks\windows.toml'
  cmp looks/linux.toml looks/windows.toml
  "$linux" render scene.exr --look looks/windows.toml -o linux/saved.png
  tonemill render scene.exr --look 'looks\linux.toml' -o windows/saved.png

  # OpenEXR decodes the lossy DWA a little differently there.
  diff --recursive --exclude '.*' --exclude '*dwa[ab]*' linux windows
  for picture in linux/corpus/*dwa[ab]*; do
    [[ ! -f $picture ]] || "$linux" compare "$picture" "windows/${picture#linux/}" --json | grep -A1 '"codes"' | awk '/"max"/ { within = $2 + 0 < 1.01 } END { exit !within }'
  done
  echo "$(find linux -name '*.png' ! -name '*dwa[ab]*' | wc -l) pictures are the same bytes on both systems."
)

# wine turns SIGINT into Ctrl-C.
test_interrupt() (
  mkdir -p "$scratch/interrupt/in" && cd "$scratch/interrupt"
  "$checkout/build/make-scene" scene.exr 1280
  for frame in {1001..1400}; do ln scene.exr "in/shot.$frame.exr"; done
  set -m # Otherwise what runs in the background ignores it.
  "$scratch/bin/tonemill" render in -o out 2>log &
  local renderer=$! status=0
  until [[ -f out/shot.1002.png ]]; do sleep 0.05; done
  kill -INT "$renderer"
  wait "$renderer" || status=$?
  ((status == 1))
  grep 'interrupted; go on from here with --resume' log
  [[ -z $(find out -name '*.part') ]]
)

test_editor() {
  echo 'Skipped under wine: names stay text, whose name Windows forbids'
  TONEMILL_PROGRAMS=$scratch/bin npm --prefix apps/editor run --silent test -- --grep-invert 'names stay text'
}

test_installer() (
  local user long_path
  user=$WINEPREFIX/drive_c/users/$(id -un)
  local installed=$user/AppData/Local/Programs/Tonemill shortcut="$user/AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Tonemill.lnk"
  registry() { "$wine" reg "$@" </dev/null | tr -d '\r'; }
  state() { for key in Environment 'Software\Classes' 'Software\Microsoft\Windows\CurrentVersion\Uninstall'; do registry query "HKCU\\$key" /s | grep -i '^  \|tonemill\|\.exr' || true; done; }
  pack_for_windows "$scratch/dist"
  cd "$scratch"
  long_path=$(printf '%%USERPROFILE%%\\folder-%d;' {1..200})
  registry add 'HKCU\Environment' /v Path /t REG_EXPAND_SZ /d "${long_path%;}" /f >/dev/null
  state >before

  "$wine" dist/*-setup.exe /S /PATH
  "$wine" dist/*-setup.exe /S # An upgrade keeps the choice.
  state >during
  grep -q 'folder-200;C:.*\\Programs\\Tonemill$' during
  grep -qF '\Programs\Tonemill\tonemill.exe" edit "%1"' during
  for extension in exr hdr cxr; do registry query "HKCU\\Software\\Classes\\.$extension\\OpenWithProgids" | grep -q Tonemill.Image; done
  [[ -f $shortcut ]]
  "$tools-objdump" -p "$installed"/{tonemill.exe,libtonemill.dll,libheif.dll} | sed -n 's/.*DLL Name: //p' >imports
  if grep -viE '^(api-ms-win-.*|kernel32|user32|gdi32|shell32|ole32|ntdll|advapi32|ws2_32)\.dll$' imports; then fail "These are not part of Windows"; fi

  "$tools-g++" -std=c++20 -static-libgcc -static-libstdc++ "$checkout/examples/library/render_ramp.cpp" -I"$installed/include" -L"$installed/lib" -ltonemill -o ramp.exe
  WINEPATH=Z:$installed "$wine" ramp.exe | grep -q "did you mean 'stops'"
  "$wine" "$installed/tonemill.exe" info ramp.png | grep -q 'width  *512'

  echo mine >"$installed/my-look.toml"
  "$wine" "$installed/uninstall.exe" /S
  for _ in {1..200}; do [[ -e $installed/uninstall.exe ]] && sleep 0.1; done # It goes on as a copy of itself.
  state | diff before -
  [[ ! -e $shortcut && $(ls -A "$installed") == my-look.toml ]]
  rm -r "$installed"
  echo "The installer installs, upgrades and uninstalls, and the DLL works."
)

# A measurement, not a test.
test_speed() {
  local frame=${TONEMILL_FRAME:-$scratch/frame.exr} program
  [[ -f $frame ]] || build/make-scene "$frame" 3840
  build/make-scene "$scratch/tiny.exr" 16
  for program in build/tonemill "$scratch/bin/tonemill"; do
    hyperfine --shell none --warmup 3 --runs 21 "$program render "{"$scratch/tiny.exr","$frame"}" -o $scratch/frame.png" | grep -E 'Benchmark|Time|Range'
  done
}

rm -rf "$scratch"
mkdir -p "$scratch"
start_display
start_wine
trap 'stop_wine; kill "$display_server"' EXIT
build_for_windows tonemill tonemill-library tonemill-tests user-path ffmpeg-bridge
write_launcher
(($#)) || set -- unit commands pictures interrupt editor installer
for part in "$@"; do "test_$part"; done
