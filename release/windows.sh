#!/usr/bin/env bash
# Writes the zip and the installer to dist. `./dev release windows` installs what it needs.
set -euo pipefail
cd "$(dirname "$0")/.."
source release/windows/build.sh

start_wine
build_for_windows tonemill tonemill-library user-path
pack_for_windows "$PWD/dist"
ls dist/*windows*
