# shellcheck shell=bash disable=SC2154 # sourced after setup.sh
# Gets a Neovim that is newer than Debian 12's, without touching the system's.

# unpack_neovim SUITE DIR: that suite's Neovim as DIR/bin/nvim.
unpack_neovim() {
  local folder=$2 libraries
  debian_unpack_program "$1" "$folder" neovim nvim
  libraries=$(dirname "$folder"/usr/lib/*/libc.so.6)
  mkdir -p "$folder/bin"
  printf '#!/bin/bash\nVIMRUNTIME=%q LUA_CPATH=%q LUA_PATH=%q exec %q "$@"\n' \
    "$folder/usr/share/nvim/runtime" "$libraries/lua/5.1/?.so;;" \
    "$folder/usr/share/lua/5.1/?.lua;;" "$folder/usr/bin/nvim" >"$folder/bin/nvim"
  chmod +x "$folder/bin/nvim"
}

# install_current_neovim: leaves $tools_dir/neovim/bin/nvim.
install_current_neovim() { install_tool neovim bin/nvim nvim=0.12 unpack_neovim forky; }

# ensure_neovim: afterwards `nvim` is version 0.11 or later. The user's own serves if it is.
ensure_neovim() {
  if ! nvim --version 2>/dev/null | grep -qE '^NVIM v(0\.(1[1-9]|[2-9][0-9])|[1-9])'; then
    install_current_neovim
    # A conda environment also holds programs that would hide the system's.
    mkdir -p "$tools_dir/neovim/path"
    ln -sf ../bin/nvim "$tools_dir/neovim/path/nvim"
    PATH=$tools_dir/neovim/path:$PATH
    hash -r
  fi
}
