import { permissionMatrix } from '../read/permissions';

export const queries = { permissionMatrix };

export const edits = {};
