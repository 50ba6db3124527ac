# Checks the work in this repository on each push. The score is on the run's summary page.
name: mazegrade

on: [push, workflow_dispatch]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false

      - name: Check
        run: |
          gunzip --stdout .github/mazegrade/mazegrade.gz > "$RUNNER_TEMP/mazegrade"
          chmod +x "$RUNNER_TEMP/mazegrade"
          check() { "$RUNNER_TEMP/mazegrade" check .github/mazegrade/spec . --format "$1"; }
          check junit > "$RUNNER_TEMP/junit.xml" || true
          check markdown >> "$GITHUB_STEP_SUMMARY"

      - name: Keep the JUnit report
        if: always()
        uses: actions/upload-artifact@v7
        with:
          name: junit
          path: ${{ runner.temp }}/junit.xml
