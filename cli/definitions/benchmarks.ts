import { command, number, reporting } from './shared';

export function defineBenchmarkCommands(): void {
  reporting(
    command('bench', 'pass rate, latency and cost by arm', 'spoor bench --max-latency-ms 3000 --max-cost-usd 0.005'),
  )
    .option('--max-latency-ms <ms>', 'recommend within this mean latency (default: 5000)', number('--max-latency-ms'))
    .option('--max-cost-usd <usd>', '… this mean cost (default: 0.01)', number('--max-cost-usd'))
    .option('--min-pass-rate <share>', '… this pass rate (default: 0.9)', number('--min-pass-rate', { max: 1 }))
    .action(async (flags) => (await import('../bench')).run(flags));
}
