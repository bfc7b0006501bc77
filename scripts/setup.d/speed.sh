# shellcheck shell=bash
# What counts instructions, and what builds and runs the vector code for Arm.
install_packages valgrind qemu-user
command -v aarch64-linux-gnu-gcc >/dev/null || install_packages gcc-aarch64-linux-gnu libc6-dev-arm64-cross
