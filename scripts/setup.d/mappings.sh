# shellcheck shell=bash disable=SC2154 # sourced after lib/setup.sh
# CUDA's headers, and libclang's bindings, with which the tests list what they declare.
install_packages python3-clang-19

# Without a toolkit, Debian's headers of CUDA 11.8 serve.
unpack_cuda_headers() {
  local downloads
  downloads=$(mktemp -d)
  (cd "$downloads" && components=non-free suite_apt bookworm download nvidia-cuda-dev)
  unpack_headers "$1.new" < <(dpkg-deb --fsys-tarfile "$downloads"/*.deb 2>/dev/null)
  mv "$1.new" "$1"
  rm -r "$downloads"
}
[ -f /usr/local/cuda/include/cuda.h ] || [ -d "$tools_dir/cuda" ] || unpack_cuda_headers "$tools_dir/cuda"
