# shellcheck shell=bash disable=SC2154 # sourced after lib/setup.sh
# What packs hipls and reads its manual, and a Debian with nothing but its essential packages.
install_packages dpkg-dev gpg gpg-agent file man-db zsh fish pre-commit python3-yaml mmdebstrap

if [ ! -d "$tools_dir/bare-debian" ]; then
  as_root rm -rf "$tools_dir/bare-debian.new"
  # shellcheck source=/dev/null
  as_root mmdebstrap --quiet --variant=essential "$(source /etc/os-release && echo "$VERSION_CODENAME")" \
    "$tools_dir/bare-debian.new" "$(debian_mirror)"
  mv "$tools_dir/bare-debian.new" "$tools_dir/bare-debian"
fi
