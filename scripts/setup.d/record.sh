# shellcheck shell=bash disable=SC2154 # sourced after lib/setup.sh
# CUPTI's headers, with which the tests compare the recorder's declarations.
unpack_cupti_headers() {
  local downloads
  downloads=$(mktemp -d)
  (cd "$downloads" && components=non-free suite_apt bookworm download libcupti-dev)
  unpack_headers "$1.new" < <(dpkg-deb --fsys-tarfile "$downloads"/*.deb 2>/dev/null)
  mv "$1.new" "$1"
  rm -r "$downloads"
}
if [ ! -d "$tools_dir/cupti" ] && { [ -d "$tools_dir/cuda" ] || [ ! -f /usr/local/cuda/include/cupti.h ]; }; then
  unpack_cupti_headers "$tools_dir/cupti"
fi
