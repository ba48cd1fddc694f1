export function defineContractCommands(): void {}
