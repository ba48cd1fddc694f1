export function definePermissionCommands(): void {}
