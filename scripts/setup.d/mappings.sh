# shellcheck shell=bash
# libclang's bindings, with which the tests list what CUDA's headers declare.
install_packages python3-clang-19
