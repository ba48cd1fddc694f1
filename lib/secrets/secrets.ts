export interface Secret {
  /** What it looks like, in words: "GitHub token". */
  kind: string;
  value: string;
  start: number;
}

/** Keys that their issuers mark with a prefix. */
const KEYS: [kind: string, prefix: RegExp, rest: RegExp][] = [
  ['Anthropic key', /sk-ant-/, /[\w-]{16,400}/],
  ['API key', /sk-/, /[\w-]{20,400}/],
  ['Stripe key', /[sr]k_(?:live|test)_/, /[A-Za-z\d]{16,200}/],
  ['GitHub token', /gh[pousr]_|github_pat_/, /\w{30,255}/],
  ['GitLab token', /glpat-/, /[\w-]{20,100}/],
  ['AWS access key', /AKIA|ASIA/, /[A-Z\d]{16}\b/],
  ['Google API key', /AIza/, /[\w-]{35}/],
  ['Slack token', /xox[abeprs]-/, /[\w-]{16,250}/],
  ['npm token', /npm_/, /[A-Za-z\d]{36}\b/],
  ['Hugging Face token', /hf_/, /[A-Za-z\d]{34}\b/],
  ['JSON Web Token', /eyJ/, /[\w-]{10,400}\.eyJ[\w-]{10,4000}\.[\w-]{10,1400}/],
];

const sticky = (source: string, flags = '') => new RegExp(source, `y${flags}`);
const KEY_SHAPES = KEYS.map(([kind, prefix, rest]) => ({
  kind,
  shape: sticky(String.raw`(?<![A-Za-z\d_-])(?:${prefix.source})${rest.source}`),
}));

const PRIVATE_KEY = sticky(String.raw`PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[rn]){1,40}([\w+/=\s\\:,]{40,16000})`);
const URL_PASSWORD = sticky(String.raw`://[^\s:/@"'<>]{0,100}:([^\s/@"'<>]{3,200})@[\w[]`);
const BEARER = sticky(String.raw`Bearer ([\w.~+/=-]{20,4000})`);
// The name may be quoted or typed, and the whole may sit escaped inside a JSON string.
const ASSIGNED = sticky(
  String.raw`(?:\\?["'])?\]?(?:: ?(?:str|string))?[ \t]{0,20}(:=|=>|=|:)[ \t]{0,20}(?:\\?(["'\x60])([^\s"'\x60\\]{4,400})\\?\2|([^\s"'\x60\\,;&<>(){}[\]]{6,400})(?![^\s"'\x60\\,;&)}]))`,
);

const PLACEHOLDER =
  /^[$%<{[(*]|\$\{|\{\{|\.\.\.|…|xxx|\*\*\*|example|your[_-]|[_-]here$|placeholder|redacted|change[_-]?me|dummy|^(.)\1+$/i;
const STAND_IN = /^(?:pass(?:word|wd)?|pwd|secret|token|string|test|none|null|true|false|required|optional|hidden)$/i;
const isPlaceholder = (value: string) => PLACEHOLDER.test(value) || STAND_IN.test(value);
const isMixed = (value: string) => /\d/.test(value) && /[a-z]/i.test(value);

function capture(shape: RegExp, text: string, at: number): RegExpExecArray | null {
  shape.lastIndex = at;
  return shape.exec(text);
}

function ending(kind: string, match: RegExpExecArray | null): Secret | null {
  const value = match?.[1]?.replace(/(?:\s|\\[rn]){1,40}$/, '');
  if (!match || !value || isPlaceholder(value)) return null;
  return { kind, value, start: match.index + match[0].lastIndexOf(value) };
}

function markedAt(text: string, clue: RegExpExecArray): Secret | null {
  if (clue[0] === 'PRIVATE KEY') return ending('private key', capture(PRIVATE_KEY, text, clue.index));
  if (clue[0] === '://') return ending('password in a URL', capture(URL_PASSWORD, text, clue.index));
  if (clue[0] === 'Bearer ') {
    const found = ending('bearer token', capture(BEARER, text, clue.index));
    return found && isMixed(found.value) ? found : null;
  }
  for (const { kind, shape } of KEY_SHAPES) {
    const value = capture(shape, text, clue.index)?.[0];
    // `sk-learn-pipeline-step-by-step` is a name; a key has digits or capitals.
    if (value && /[A-Z\d]/.test(value.slice(4)) && !isPlaceholder(value)) return { kind, value, start: clue.index };
  }
  return null;
}

/** A literal given to a name that promises a credential. Code that fetches one is not a literal. */
function assignedAt(text: string, clue: RegExpExecArray): Secret | null {
  const match = capture(ASSIGNED, text, clue.index + clue[0].length);
  const value = match?.[3] ?? match?.[4];
  if (!match || !value || isPlaceholder(value)) return null;
  const name = clue[0].toLowerCase();
  const isPassword = name.startsWith('pass');
  // The name of a variable, a field or a file.
  if (/^[A-Z]+(?:_[A-Z\d]+)+$|^[.~]{0,2}\/|^https?:|^[a-z_.-]*(?:passw(?:or)?d|secret|token|key)$/.test(value))
    return null;
  if (match[3] === undefined) {
    const isEnvLine = match[0].startsWith(`=${value}`) && clue[0] === clue[0].toUpperCase();
    const isCode = /^[a-z_]\w*(?:\.\w+)+$|^[a-z_]+\d{0,2}$/i.test(value);
    if (isEnvLine ? value.includes('.env') : isCode || !isMixed(value)) return null;
  }
  // Lexers and tokenisers have tokens too.
  if (name === 'token' && !(value.length >= 12 && isMixed(value))) return null;
  if (!isPassword && value.length < 8) return null;
  const kind = isPassword ? 'password' : name === 'token' || name === 'secret' ? name : 'API key';
  return { kind, value, start: match.index + match[0].lastIndexOf(value) };
}

// A scan looks only for short literals, which the engine skips towards; the shapes above are then tried in place.
// Every repetition in them is bounded, so no text costs more than a constant for each clue.
const SCANS = [
  {
    clues: new RegExp(['://', 'Bearer ', 'PRIVATE KEY', ...KEYS.map(([, { source }]) => source)].join('|'), 'g'),
    read: markedAt,
  },
  { clues: /pass(?:word|wd|phrase)|secret(?:[_-]?key)?|token|(?:api|access|private)[_-]?key/gi, read: assignedAt },
];

function scan(text: string, limit: number): Secret[] {
  const found: Secret[] = [];
  for (const { clues, read } of SCANS) {
    clues.lastIndex = 0;
    for (let clue = clues.exec(text); clue; clue = clues.exec(text)) {
      const secret = read(text, clue);
      if (!secret) continue;
      if (found.push(secret) >= limit) return found;
      clues.lastIndex = secret.start + secret.value.length;
    }
  }
  return found;
}

export const hasSecret = (text: string): boolean => scan(text, 1).length > 0;

/** In order, and without overlaps. */
export function findSecrets(text: string): Secret[] {
  let end = 0;
  return scan(text, Infinity)
    .sort((a, b) => a.start - b.start || b.value.length - a.value.length)
    .filter(({ start, value }) => {
      if (start < end) return false;
      end = start + value.length;
      return true;
    });
}

export function maskSecrets(text: string): string {
  let masked = '';
  let from = 0;
  for (const { kind, value, start } of findSecrets(text)) {
    masked += `${text.slice(from, start)}[redacted ${kind}]`;
    from = start + value.length;
  }
  return masked + text.slice(from);
}
