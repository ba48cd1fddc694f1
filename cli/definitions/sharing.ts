import { Option } from 'commander';
import { makeReport, planExport } from '../../lib/operations/sharing';
import { withPolicyFiles } from './permissions';
import { fronting, program } from './shared';

export function defineSharingCommands(): void {
  const example = 'spoor report --filter batch:latest --out night.html';
  withPolicyFiles(fronting(makeReport, 'report', example, program, ['policy']))
    .addOption(new Option('--summary-file <file>', 'read the summary from a text file').conflicts('summary'))
    .option('-o, --out <file>', 'where to write it; - for standard output', 'spoor-report.html')
    .action(async (flags) => (await import('../report')).run(flags));
  fronting(planExport, 'export', 'spoor export --filter suite:review --out review.jsonl')
    .option(
      '-o, --out <file>',
      'where to write it; a folder/ takes a file a run (ATIF) or a table (Parquet) (default: standard output)',
    )
    .action(async (flags) => (await import('../export')).run(flags));
}
