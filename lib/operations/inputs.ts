// Inputs that many operations share.
import { z } from 'zod';
import { MAX_NAME_LENGTH } from '../model/notes';
import { isTimeZone } from '../util/calendar';

export const scope = z.object({
  filter: z
    .string()
    .optional()
    .meta({ value: 'terms', description: 'such as "status:failed model:claude-* cost>0.5"' }),
  timeZone: z
    .string()
    .refine(isTimeZone, { error: ({ input }) => `"${input}" is not a time zone, such as Europe/Paris.` })
    .optional()
    .meta({ parameter: 'tz', description: "the zone in which dates are read (default: the server's)" }),
});

export const paging = z.object({
  limit: z.int().min(0).optional().meta({ value: 'n', description: 'how many (default: 50)' }),
  offset: z.int().min(0).optional(),
});

export const byId = z.object({ id: z.string() });

/**
 * For a change that records who made it: `.extend(signed.shape)`. Its route fills in `author` with the name of the
 * session or of the header, unless the request gives one. It is empty where there is no name.
 */
export const signed = z.object({ author: z.string().trim().max(MAX_NAME_LENGTH).default('') });

export const nothing = z.object({});
