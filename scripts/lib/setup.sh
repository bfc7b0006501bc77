# shellcheck shell=bash
# What the scripts share: installing Debian packages, and building hipls.

root_dir=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
tools_dir=${HIPLS_TOOLS:-$root_dir/.tools}

die() {
  echo "${0##*/}: $*" >&2
  exit 1
}

as_root() {
  if [ "$(id -u)" -eq 0 ]; then
    "$@"
  else
    command -v sudo >/dev/null || die "run this as root, or install sudo: $*"
    sudo "$@"
  fi
}

refresh_package_lists() {
  [ -z "${package_lists_are_fresh:-}" ] || return 0
  as_root apt-get -qq -o DPkg::Lock::Timeout=600 update
  package_lists_are_fresh=yes
}

# install_packages NAME...: installs those that are missing.
install_packages() {
  local name missing=()
  for name in "$@"; do
    dpkg-query --show --showformat='${Status}\n' "$name" 2>/dev/null | grep -q 'ok installed' ||
      missing+=("$name")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  command -v apt-get >/dev/null || die "this script needs Debian's apt to install: ${missing[*]}"
  echo "Installing ${missing[*]}" >&2
  refresh_package_lists
  as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600 \
    install --yes --no-install-recommends "${missing[@]}" >/dev/null
}

install_build_packages() {
  install_packages gcc libc6-dev cmake ninja-build libjansson-dev libuv1-dev libclang-19-dev python3
}

ensure_npm() { command -v npm >/dev/null || install_packages nodejs npm; }

# install_tool NAME FILE CONDA-PACKAGE COMMAND...: makes $tools_dir/NAME, unless it has FILE. With
# micromamba it comes from conda-forge, which is quicker; else COMMAND makes it, given its path.
install_tool() {
  local folder=$tools_dir/$1
  [ ! -e "$folder/$2" ] || return 0
  echo "Installing $1 into $folder" >&2
  if command -v micromamba >/dev/null; then
    micromamba create -q -y -p "$folder" -c conda-forge "$3" >/dev/null
  else
    "${@:4}" "$folder"
  fi
}

debian_mirror() {
  # shellcheck disable=SC2016 # apt expands it
  apt-get indextargets --no-release-info --format '$(REPO_URI)' |
    awk '!/security/ && !found { print; found = 1 } END { exit !found }' || die "apt has no Debian source"
}

# suite_apt SUITE ARGUMENT...: apt-get on another Debian suite, leaving the system's apt state alone.
# `components=non-free` before the call reads that component instead of main.
suite_apt() {
  local suite=$1 state=$tools_dir/apt/$1${components:+-$components} mirror kind
  shift
  local apt=(apt-get -qq -o APT::Sandbox::User="$(id -un)" -o Dir::Cache="$state/cache"
    -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts=/dev/null
    -o Dir::State::Lists="$state/lists" -o Acquire::Languages=none)
  if [ -z "$(find "$state/updated" -mmin -60 2>/dev/null)" ]; then
    install_packages debian-archive-keyring
    mirror=$(debian_mirror)
    mkdir -p "$state/lists/partial" "$state/cache"
    for kind in deb deb-src; do
      echo "$kind [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite ${components:-main}"
    done >"$state/sources.list"
    "${apt[@]}" update
    touch "$state/updated"
  fi
  "${apt[@]}" "$@"
}

# debian_unpack SUITE DIR PACKAGE...: unpacks packages into DIR, and lists them in DIR/versions.txt.
# `members=PATTERN` before the call unpacks only the files that match.
debian_unpack() {
  local suite=$1 folder=$2 downloads deb
  shift 2
  downloads=$(mktemp -d)
  mkdir -p "$folder"
  (cd "$downloads" && suite_apt "$suite" download "$@")
  for deb in "$downloads"/*.deb; do
    dpkg-deb --fsys-tarfile "$deb" | tar --extract --directory "$folder" --wildcards "${members:-*}"
    dpkg-deb --show "$deb" >>"$folder/versions.txt"
  done
  rm -r "$downloads"
}

# debian_unpack_program SUITE DIR PACKAGE PROGRAM...: makes DIR anew, with a package and all that it
# needs. The programs, in DIR/usr/bin, run on that suite's libraries.
debian_unpack_program() {
  local suite=$1 folder=$2 packages libraries program
  install_packages patchelf
  rm -rf "$folder"
  # Told that nothing is installed, apt lists every dependency.
  mapfile -t packages < <(suite_apt "$suite" install --simulate --no-install-recommends \
    -o Dir::State::status=/dev/null "$3" | awk '$1 == "Inst" { print $2 }')
  [ ${#packages[@]} -gt 0 ] || die "Debian $suite has no $3 to offer"
  debian_unpack "$suite" "$folder" "${packages[@]}"
  libraries=$(dirname "$folder"/usr/lib/*/libc.so.6)
  for program in "${@:4}"; do
    patchelf --set-interpreter "$libraries"/ld-linux*.so.? --force-rpath --set-rpath "$libraries" \
      "$folder/usr/bin/$program"
  done
}

# unpack_headers DIR: stops reading after usr/include, which spares unpacking NVIDIA's libraries.
unpack_headers() {
  /usr/bin/python3 -c '
import itertools, sys, tarfile
with tarfile.open(fileobj=sys.stdin.buffer, mode="r|") as archive:
    inside = lambda member: member.name.startswith("./usr/include")
    for member in itertools.takewhile(inside, itertools.dropwhile(lambda m: not inside(m), archive)):
        member.name = member.name.removeprefix("./usr/")
        archive.extract(member, sys.argv[1])
' "$1"
}

# debian_source SUITE DIR PACKAGE: unpacks a package's upstream source into DIR, unless it is there.
debian_source() {
  local downloads
  [ ! -d "$2" ] || return 0
  downloads=$(mktemp -d)
  (cd "$downloads" && suite_apt "$1" source --download-only --tar-only "$3")
  mkdir -p "$2.new"
  tar --extract --file "$downloads"/*.orig.tar.?z --directory "$2.new" --strip-components=1
  mv "$2.new" "$2"
  rm -r "$downloads"
}

# build_hipls DIR [CMAKE ARGUMENT]...
build_hipls() {
  local folder=$1 generator=()
  shift
  [ -f "$folder/CMakeCache.txt" ] || generator=(-G Ninja)
  cmake -S "$root_dir" -B "$folder" "${generator[@]}" --log-level=WARNING "$@" >/dev/null
  cmake --build "$folder" --parallel "$(nproc)" >"$folder/build.log" 2>&1 || {
    cat "$folder/build.log" >&2
    die "the build failed"
  }
}
