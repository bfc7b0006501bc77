# shellcheck shell=bash disable=SC2154 # sourced after lib/setup.sh
# A second release of libclang, which the same hipls-clang must serve.
install_second_libclang() {
  local major
  for major in 22 21 20 18 17; do
    [ ! -e "/usr/lib/llvm-$major/lib/libclang-$major.so.1" ] || return 0
  done
  refresh_package_lists
  for major in 22 21 20 18 17; do
    if apt-cache show "libclang1-$major" >/dev/null 2>&1; then
      install_packages "libclang1-$major" "libclang-common-$major-dev"
      return
    fi
  done
  die "apt has no second release of libclang; Debian 12 has one in its suite bookworm-security"
}
install_second_libclang
