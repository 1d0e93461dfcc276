# What the scripts that build for other systems share. They run in the checkout's root.
# shellcheck shell=bash

# shellcheck disable=SC2034 # It is for those scripts.
cache=${XDG_CACHE_HOME:-$HOME/.cache}/tonemill

fail() {
  echo "$*" >&2
  exit 1
}

# Arguments: a folder, then what to install there from conda-forge, for what Debian 12 lacks.
conda_prefix() {
  local wanted=${*:2}
  [[ $(cat "$1/wanted" 2>/dev/null) != "$wanted" ]] || return 0
  command -v micromamba >/dev/null || fail "These come from conda-forge, so install micromamba: $wanted"
  rm -rf "$1"
  micromamba create --yes --quiet --prefix "$1" --channel conda-forge "${@:2}"
  echo "$wanted" >"$1/wanted"
}

# The one that this machine's own packages come from.
debian_mirror() {
  # shellcheck disable=SC2016 # apt expands it.
  apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p | grep . ||
    fail "No Debian mirror is known; run apt-get update"
}

# An apt-get that needs no root and leaves the system's lists alone.
# Arguments: its folder, deb or deb-src, the release, then apt-get's.
private_apt() {
  local folder=$1
  mkdir -p "$folder"/{lists,cache/archives}/partial
  touch "$folder/status"
  echo "$2 [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(debian_mirror) $3 main" >"$folder/sources.list"
  apt-get -qq -o Dir::Etc::SourceList="$folder/sources.list" -o Dir::Etc::SourceParts=- -o Dir::State::Lists="$folder/lists" \
    -o Dir::State::status="$folder/status" -o Dir::Cache="$folder/cache" -o Debug::NoLocking=true \
    -o APT::Sandbox::User="$(id -un)" "${@:4}"
}

# Arguments: apt's folder, the release, a source package, and the folder that it is to become.
debian_source() {
  compgen -G "$1/lists/*Sources*" >/dev/null || private_apt "$1" deb-src "$2" update
  rm -rf "$4" "$4.download"
  mkdir -p "$4.download"
  (cd "$4.download" && private_apt "$1" deb-src "$2" source --only-source --download-only "$3")
  dpkg-source --no-check --extract "$4.download"/*.dsc "$4" >/dev/null
  rm -rf "$4.download" "$(dirname "$4")/$3"_*.orig*
}

project_version() { sed -n 's/^project(tonemill VERSION \([0-9.]*\).*/\1/p' CMakeLists.txt; }

# The libraries that are bundled into the editor's page. Its argument is the folder of licences.
copy_page_licences() {
  local package
  for package in preact @preact/signals @preact/signals-core dequal; do
    install -D -m 644 -t "$1/$(tr / - <<<"${package#@}")" "apps/editor/node_modules/$package/"[Ll][Ii][Cc]*
  done
}
