export function defineEvalCommands(): void {}
