export function defineFailureCommands(): void {}
