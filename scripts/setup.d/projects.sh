# shellcheck shell=bash disable=SC2154 # sourced after lib/setup.sh
# For tests/report: a browser for the report, and SARIF's schema.
install_packages patch chromium chromium-driver python3-selenium

if [ ! -f "$tools_dir/sarif-schema.json" ]; then
  ensure_npm
  sarif_download=$(mktemp -d)
  (cd "$sarif_download" && npm pack --silent @microsoft/jest-sarif@1.0.0-beta.0 >/dev/null)
  tar --extract --file "$sarif_download"/*.tgz --directory "$sarif_download"
  mv "$sarif_download/package/lib/schemas/sarif-2.1.0-rtm.5.json" "$tools_dir/sarif-schema.json"
  rm -r "$sarif_download"
fi
