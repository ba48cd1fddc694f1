export const queries = {};

export const edits = {};
