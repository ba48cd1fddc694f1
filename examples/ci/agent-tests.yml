# Three tiers of agent tests. Copy this to .github/workflows/.
#
# It expects Spoor among your project's dev dependencies: run `npm pack` in Spoor's folder, commit the tarball to your
# project, and add it with `npm install --save-dev ./spoor-<version>.tgz`.
name: Agent tests

on:
  pull_request:
  push:
    branches: [main]
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
    inputs:
      new-baseline:
        description: Make this run the baseline, after removing cases or accepting a drop
        type: boolean
        default: false

permissions:
  contents: read

jobs:
  # Free: a mocked query().
  unit:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm
      - run: npm ci
      - run: npm test

  # Free: the agent in a throw-away folder against a scripted API. Your tests record their runs in runs/.
  integration:
    needs: unit
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm
      - run: npm ci
      - run: npm run test:integration
      - name: Check contracts and snapshots
        if: ${{ !cancelled() }}
        run: >-
          node_modules/.bin/spoor check runs --suite integration
          --junit reports/spoor.xml --markdown "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: integration
          path: |
            runs
            reports

  # Paid: the suite named in SUITE against the real API, compared with the last night that passed.
  nightly:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    needs: integration
    runs-on: ubuntu-latest
    timeout-minutes: 90
    concurrency: nightly-agent-tests
    env:
      SUITE: review
      BATCH: night-${{ github.run_number }}-${{ github.run_attempt }}
      SPOOR_DB: .spoor/nights.db
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm
      - run: npm ci
      - name: Restore the baseline
        id: baseline
        if: ${{ !inputs.new-baseline }}
        uses: actions/cache/restore@v4
        with:
          path: .spoor
          key: spoor-baseline-${{ env.BATCH }}
          restore-keys: spoor-baseline-
      - name: Run the suite
        timeout-minutes: 75
        # The gate decides, also on a run that died half-way.
        continue-on-error: true
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        run: node_modules/.bin/spoor run "$SUITE" --batch "$BATCH" --budget 5
      - name: Check the night
        env:
          RESTORED: ${{ steps.baseline.outputs.cache-matched-key }}
        run: |
          baseline=()
          if [ -n "$RESTORED" ]; then baseline=(--baseline "batch:${RESTORED#spoor-baseline-}"); fi
          node_modules/.bin/spoor check --filter "suite:$SUITE batch:$BATCH" "${baseline[@]}" \
            --junit reports/spoor.xml --markdown reports/summary.md
      - name: Write the report and the export
        if: ${{ !cancelled() }}
        run: |
          node_modules/.bin/spoor report --filter "suite:$SUITE batch:$BATCH" --out reports/report.html
          node_modules/.bin/spoor export --filter "suite:$SUITE batch:$BATCH" --mask --out reports/night.jsonl
      - name: Show the summary
        if: ${{ !cancelled() && hashFiles('reports/summary.md') != '' }}
        run: cat reports/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: nightly
          include-hidden-files: true
          path: |
            .spoor
            reports
      # Only a night that passed gets this far, so a regression never becomes the baseline.
      - name: Keep tonight as the baseline
        uses: actions/cache/save@v4
        with:
          path: .spoor
          key: spoor-baseline-${{ env.BATCH }}

  # A job of its own, so that the agent never runs beside a token that can write.
  report:
    if: ${{ !cancelled() && github.event_name == 'schedule' && needs.nightly.result != 'success' }}
    needs: nightly
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      issues: write
    steps:
      - uses: actions/download-artifact@v5
        continue-on-error: true
        with:
          name: nightly
      - name: Open an issue, or add to the open one
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          TITLE: Nightly agent tests failed
          RUN_URL: ${{ github.server_url }}/${{ github.repository }}/actions/runs/${{ github.run_id }}
        run: |
          {
            cat reports/summary.md 2>/dev/null || echo "The night stopped before it was checked."
            printf '\n%s\n' "$RUN_URL"
          } > body.md
          open=$(gh issue list --state open --search "\"$TITLE\" in:title" --json number --jq '.[0].number // empty')
          if [ -n "$open" ]; then
            gh issue comment "$open" --body-file body.md
          else
            gh issue create --title "$TITLE" --body-file body.md
          fi
