# shellcheck shell=bash disable=SC2154 # sourced after lib/setup.sh
# The three editors, a display and a browser to run them in, and clangd for them to live beside.
# shellcheck source=scripts/lib/neovim.sh
source "$root_dir/scripts/lib/neovim.sh"
# shellcheck source=scripts/lib/editors.sh
source "$root_dir/scripts/lib/editors.sh"

install_packages chromium chromium-driver clangd-19 diffutils fonts-dejavu-core python3-pynvim \
  python3-selenium scrot xterm xvfb
install_current_neovim
# The oldest that the plug-in supports. conda-forge's builds of it cannot show a hover.
[ -x "$tools_dir/neovim-0.10/bin/nvim" ] || unpack_neovim trixie "$tools_dir/neovim-0.10"
install_emacs
install_code_server
install_extension_packages
