import { overview } from '../read/overview';

export const queries = { overview };

export const edits = {};
