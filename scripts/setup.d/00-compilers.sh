# shellcheck shell=bash disable=SC2154 # sourced after lib/setup.sh
# ROCm's main and oldest releases, each with its Clang and the peer, and a real project to port.
install_packages g++ make git perl xz-utils python3-pytest python3-pytest-xdist python3-jsonschema
for release in 7.2 6.4; do
  "$root_dir/scripts/rocm-sysroot" "$tools_dir/rocm-$release" "$release" >/dev/null
done
debian_source bookworm "$tools_dir/darknet" darknet
