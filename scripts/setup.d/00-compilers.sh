# shellcheck shell=bash disable=SC2154 # sourced after lib/setup.sh
# A HIP compiler, ROCm's headers, the peer, and a real project to port.
install_packages clang-19 g++ git perl xz-utils python3-pytest python3-pytest-xdist python3-jsonschema
"$root_dir/scripts/rocm-sysroot" "$tools_dir/rocm" >/dev/null
debian_source bookworm "$tools_dir/darknet" darknet
