import { command, reporting } from './shared';

export function defineFailureCommands(): void {
  reporting(command('failures', 'failed runs, grouped by cause', 'spoor failures --filter batch:latest')).action(
    async (flags) => (await import('../failures')).run(flags),
  );
}
