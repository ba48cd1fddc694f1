import { command, importing, number, reporting } from './shared';

export function defineContractCommands(): void {
  importing(
    reporting(
      command(
        'check [paths...]',
        "apply spoor.yaml's contracts and gate; exit 1 if they fail, 2 if there is nothing to check",
        'spoor check ./runs --baseline last-night.jsonl --junit spoor.xml',
      ),
    ),
  )
    .option('--baseline <filter or file>', 'what to measure the drop against, such as batch:previous')
    .option('--min-pass-rate <share>', "in place of the gate's minPassRate", number('--min-pass-rate', { max: 1 }))
    .option('--min-cases <n>', '… minCases', number('--min-cases', { isWhole: true }))
    .option('--max-total-cost-usd <usd>', '… maxTotalCostUsd', number('--max-total-cost-usd'))
    .option('--max-p95-latency-ms <ms>', '… maxP95LatencyMs', number('--max-p95-latency-ms'))
    .option('--max-drop <share>', '… maxDrop', number('--max-drop', { max: 1 }))
    .option('--beyond-noise', 'fail on a drop only if it is also beyond noise')
    .option('--strict', 'fail on whatever could not be checked')
    .option('--snapshots <file>', 'the snapshots (default: spoor.snapshots.json, beside the configuration)')
    .option('--update-snapshots', 'approve how these runs behaved')
    .option('--junit <file>', 'write JUnit XML')
    .option('--markdown <file>', 'write Markdown, such as to $GITHUB_STEP_SUMMARY')
    .action(async (paths, flags) => (await import('../check')).run(paths, flags));

  // Here for its help. cli/spoor.ts starts it without Commander.
  command(
    'hook',
    'as a Claude command hook, deny the tool calls that would break a contract',
    'spoor hook --audit logs/hooks.jsonl < event.json',
  )
    .option('--audit <file>', 'append every event to this log')
    .option('--audit-only', 'keep the log, and enforce nothing')
    .option('--suite <name>', "also enforce the sets whose filter is this suite's")
    .option('--set <name>', 'also enforce this set, whatever its filter (repeatable)')
    .option('--state <folder>', "where each run's calls are counted (default: in your cache folder)");
}
