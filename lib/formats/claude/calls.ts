import type { ModelCall } from '../../model/run';
import { maxTokens, promptTokens, UNKNOWN_TOKENS } from '../../model/tokens';
import { flatMap, getOrAdd } from '../../util/collections';
import { digest } from '../../util/digest';
import { asAmount, asFields, asList, asText, type Fields } from '../text/fields';
import { type Reply, ReplyIds } from './reply-ids';
import { readClaudeTokens, readHourCacheTokens, stripContextSuffix } from './usage';

/** No tokenizer packs this many characters into a token, so a count below it was never finalised. */
const IMPLAUSIBLE_CHARACTERS_PER_TOKEN = 12;
/** The `usage.iterations` that are billed beside a reply, and that its own counts leave out. */
const SIDE_ITERATIONS: unknown[] = ['advisor_message', 'compaction'];

interface Place {
  thread: string;
  at: number | null;
  offset: number;
}

interface Tracked {
  call: ModelCall;
  reply: Reply;
  characters: number;
  isFinal: boolean;
  /** Known only from a copy that was made as the reply began. */
  isEarlyCopy: boolean;
  sideCalls: ModelCall[];
}

/** Groups assistant lines into model calls. One reply is written as a line per block, each repeating its usage. */
export class ModelCalls {
  private readonly byId = new Map<string, Tracked>();
  /** By thread: when the model was last given something to answer, and the reply under way. */
  private readonly threads = new Map<string, { askedAt: number | null; open: Tracked | null }>();
  private readonly replyIds: ReplyIds;
  /** The call that first wrote each text, among calls whose id may be repeated. */
  private readonly firstWriters = new Map<string, string>();
  last: string | null = null;

  constructor(private readonly isStream: boolean) {
    this.replyIds = new ReplyIds(isStream);
  }

  /** Notes that the thread's next model call starts no earlier than this. */
  markRequestStart(thread: string, at: number | null): void {
    this.threads.set(thread, { askedAt: at, open: null });
  }

  add(message: Fields, line: Fields, place: Place): ModelCall {
    const { askedAt, open } = this.threads.get(place.thread) ?? { askedAt: null, open: null };
    const known = this.byId.size;
    const tracked = this.track(message, line, place, open);
    const { call } = tracked;
    if (this.byId.size > known || tracked.isEarlyCopy) {
      call.startedAt = open ? open.call.endedAt : askedAt;
      tracked.isEarlyCopy = false;
      this.last = call.id;
    }
    if (tracked === open || this.last === call.id) call.endedAt = place.at ?? call.endedAt;
    this.threads.set(place.thread, { askedAt, open: tracked });
    return call;
  }

  /** A subagent's reply as its parent's file repeats it. It has the reply's id, so the two count as one call. */
  addEarlyCopy(message: Fields, line: Fields, place: Place): void {
    const known = this.byId.size;
    const tracked = this.track(message, line, place, null);
    if (this.byId.size > known) tracked.isEarlyCopy = true;
  }

  /** What a text's step id is made from: the reply's id in the file, unless another reply of that id said the same. */
  getTextKey(call: ModelCall, kind: string, text: string): string[] {
    const reply = this.byId.get(call.id)?.reply;
    if (!reply?.given) return [call.id, kind, text];
    const writer = getOrAdd(this.firstWriters, digest([reply.key, kind, text]), () => call.id);
    return [writer === call.id ? reply.key : call.id, kind, text];
  }

  addCharacters(call: ModelCall, characters: number): void {
    const tracked = this.byId.get(call.id);
    if (tracked) tracked.characters += characters;
  }

  /** A `message_delta` event carries the final counts of the thread's current reply. */
  finalise(thread: string, usage: unknown): void {
    const tracked = this.threads.get(thread)?.open ?? this.byId.get(this.last ?? '');
    if (tracked) update(tracked, usage, true);
  }

  list(): ModelCall[] {
    return flatMap(this.byId.values(), ({ call, reply, characters, isFinal, isEarlyCopy, sideCalls }) => {
      const { output } = call.tokens;
      // A stream prints the count from the start of the reply. A transcript usually catches up, but not always.
      const isEarly = this.isStream || isEarlyCopy || characters > (output ?? 0) * IMPLAUSIBLE_CHARACTERS_PER_TOKEN;
      const own = { ...call, outputIsFloor: output !== null && !isFinal && isEarly };
      return [own, ...sideCalls].map((one) => ({ ...one, portable: reply.isPortable }));
    });
  }

  private track(message: Fields, line: Fields, { thread, at, offset }: Place, open: Tracked | null): Tracked {
    const tokens = readClaudeTokens(message.usage);
    const sighting = { offset, promptTokens: promptTokens(tokens), current: open?.reply ?? null };
    const reply = this.replyIds.identify(message, line, sighting);
    const tracked = getOrAdd(this.byId, reply.id, () => {
      const call = { ...newCall(reply.id, thread, message.model, at), reportedCostUsd: asAmount(line.costUSD) };
      return { call, reply, characters: 0, isFinal: false, isEarlyCopy: false, sideCalls: [] };
    });
    update(tracked, message.usage, Boolean(message.stop_reason), tokens);
    return tracked;
  }
}

function newCall(id: string, thread: string, model: unknown, endedAt: number | null): ModelCall {
  const name = asText(model);
  return {
    id,
    portable: false,
    thread,
    model: name && stripContextSuffix(name),
    startedAt: null,
    endedAt,
    tokens: UNKNOWN_TOKENS,
    cacheWrite1h: 0,
    outputIsFloor: false,
    reportedCostUsd: null,
  };
}

function update(tracked: Tracked, usage: unknown, isFinal: boolean, tokens = readClaudeTokens(usage)): void {
  const { call } = tracked;
  call.tokens = maxTokens(call.tokens, tokens);
  call.cacheWrite1h = Math.max(call.cacheWrite1h, readHourCacheTokens(usage));
  if (asFields(usage).speed === 'fast') call.isFast = true;
  tracked.isFinal ||= isFinal;
  const sideCalls = readSideCalls(call, usage);
  if (sideCalls.length >= tracked.sideCalls.length) tracked.sideCalls = sideCalls;
}

/** These get a thread of their own, since the totals that a stream states for the main thread leave them out. */
function readSideCalls(call: ModelCall, usage: unknown): ModelCall[] {
  return asList(asFields(usage).iterations)
    .map(asFields)
    .filter(({ type }) => SIDE_ITERATIONS.includes(type))
    .map((iteration, index) => ({
      ...newCall(
        digest([call.id, index], call.id.length),
        `${call.thread}/${iteration.type}`,
        iteration.model ?? call.model,
        call.endedAt,
      ),
      tokens: readClaudeTokens(iteration),
      cacheWrite1h: readHourCacheTokens(iteration),
    }));
}
