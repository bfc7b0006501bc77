# Copy to .github/workflows/hipls.yml. Findings show in pull requests and under "Code scanning".
# Set the repository variable HIPLS_GIT_URL to where you clone hipls from.
name: hipls
on: [push, pull_request]

permissions:
  contents: read
  security-events: write

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4

      - name: Install hipls
        env:
          HIPLS_GIT_URL: ${{ vars.HIPLS_GIT_URL }}
        run: |
          sudo apt-get update
          sudo apt-get install --yes cmake libjansson-dev libuv1-dev
          git clone --depth 1 "$HIPLS_GIT_URL" "$RUNNER_TEMP/hipls"
          cmake -S "$RUNNER_TEMP/hipls" -B "$RUNNER_TEMP/build"
          cmake --build "$RUNNER_TEMP/build" --parallel 4
          sudo cmake --install "$RUNNER_TEMP/build"

      - name: Check
        run: hipls check --format sarif . > hipls.sarif

      - name: Upload the findings
        if: ${{ !cancelled() && hashFiles('hipls.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v3
        with:
          sarif_file: hipls.sarif
          category: hipls
