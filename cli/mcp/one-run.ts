// One run: its outline, its steps, and how it differs from another.
import { z } from 'zod';
import { runUrl, url } from '../../components/ui/urls';
import { describeReview } from '../../lib/features/failures/review/words';
import type { AlignedRow } from '../../lib/features/runs/compare/types';
import { describeCheckCounts } from '../../lib/features/runs/evidence/checks';
import { groupChecks } from '../../lib/features/runs/evidence/types';
import type { RunWithEvidence, StepView } from '../../lib/features/runs/types';
import { isErrorStep } from '../../lib/model/step';
import { UserError } from '../../lib/util/errors';
import { formatCount, plural } from '../../lib/util/numbers';
import { oneLine } from '../../lib/util/text';
import { facts, lines, listUnder, paragraphs } from './reply';
import { expectFound, runId, tool } from './tool';
import { describeBody, describeRun, nameStep, outlineCheck, outlineStep, shorten } from './words';

const nameAuthor = (author?: string): string => (author ? ` (${oneLine(author)})` : '');

const MAX_CHECKS = 8;
const MAX_STEPS = 30;
/** Of each input and output, when several steps are read at once. */
const MAX_BODY_LENGTH = 800;

function describeFindings(run: RunWithEvidence): string {
  const numbers = new Map(run.steps.map(({ id, number }) => [id, number]));
  const at = (step: string | null) => (step && numbers.has(step) ? ` at step ${numbers.get(step)}` : '');
  const { diagnosis, checks } = run;
  const groups = groupChecks(checks, () => MAX_CHECKS);
  return lines(
    diagnosis && `Why it failed${at(diagnosis.step)}: ${diagnosis.sentence}`,
    diagnosis?.group && `Failure group ${diagnosis.group.id}: ${diagnosis.group.title}`,
    diagnosis && describeReview(diagnosis),
    ...run.grades.map(({ grader, verdict, score, reason, error, author }) =>
      facts(
        `Grade by ${shorten(grader)}${nameAuthor(author)}: ${verdict}`,
        score !== null && `score ${score}`,
        oneLine(reason ?? error ?? '', 300),
      ),
    ),
    checks.length && describeCheckCounts({ groups }),
    ...groups.missed.checks.map((check) => outlineCheck(check, true, 300)),
    groups.missed.total > MAX_CHECKS && `- and ${groups.missed.total - MAX_CHECKS} more missed`,
    run.artifacts.length && `Artifacts: ${run.artifacts.map(({ name }) => shorten(name)).join(', ')}`,
    ...run.violations.map(({ contract, step, message }) => `Broke ${contract}${at(step)}: ${oneLine(message)}`),
    run.signals.length && `Signals: ${run.signals.map(({ signal, step }) => signal + at(step)).join(', ')}`,
    ...run.notes.map(
      ({ step, text, tags, author }) =>
        `A person's note${nameAuthor(author)}${at(step)}: ${facts(oneLine(text, 1000), ...tags)}`,
    ),
    ...run.scanLabels.map(({ scan, label, reason }) => `Model-labelled scan:${scan}=${label}: ${reason}`),
    ...run.modelNotes.map(
      ({ step, author, text, labels }) =>
        `A model's note (${author})${at(step)}: ${facts(oneLine(text, 1000), ...labels)}`,
    ),
  );
}

const STEP_CHOICES = {
  tools: ({ kind }: StepView) => kind === 'tool',
  errors: isErrorStep,
  prompts: ({ kind }: StepView) => kind === 'prompt',
  all: () => true,
};

export const get_run = tool({
  description: "A run's verdict, cause and missed checks, then an outline with one numbered line a step.",
  input: z.object({
    id: runId,
    find: z.string().optional().describe('list only the steps that hold this text'),
    only: z.enum(['tools', 'errors', 'prompts', 'all']).optional().describe('which steps (default: all but thoughts)'),
    from: z.int().min(1).default(1).describe('start the outline at this step'),
  }),
  async answer({ id, find, only, from }, { spoor, hide }) {
    const found = expectFound(await spoor.getRun({ id }), 'run', id);
    const run = await hide(found, [found.id]);
    const holding = find ? new Set(await spoor.findInRun({ id, text: find })) : null;
    // Thoughts are up to half of an outline, and their first words say little.
    const isUsual = ({ id, kind }: StepView) => kind !== 'thought' || id === run.focusStep;
    const isKept = only || find ? STEP_CHOICES[only ?? 'all'] : isUsual;
    const steps = run.steps.filter((step) => step.number >= from && isKept(step) && (holding?.has(step.id) ?? true));
    const isWhole = !find && !only && from === 1;
    const labels = (['suite', 'batch', 'trial', 'project'] as const).map(
      (name) => run[name] !== null && `${name}:${run[name]}`,
    );
    return {
      data: paragraphs(
        lines(describeRun(run), isWhole && facts(...labels, run.startedAt, ...run.tags.map((tag) => `tag:${tag}`))),
        isWhole && describeFindings(run),
        lines(`${steps.length} of ${plural(run.steps.length, 'step')}`, ...steps.map(outlineStep)),
      ),
      hint: lines(
        'read_steps gives the text of steps.',
        run.checks.length + run.artifacts.length && 'get_evidence gives all checks and the artifacts.',
        run.status === 'failed' && run.hasPassingTwin && 'compare_runs sets it beside a passing run of its case.',
      ).replaceAll('\n', ' '),
      link: runUrl(run.id, { find }),
    };
  },
});

/** Keeps both ends, since an error is usually at the end. */
function foldMiddle(text: string): string {
  if (text.length <= MAX_BODY_LENGTH) return text;
  const half = MAX_BODY_LENGTH / 2;
  return `${text.slice(0, half)}\n[${formatCount(text.length - MAX_BODY_LENGTH)} characters left out]\n${text.slice(-half)}`;
}

export const read_steps = tool({
  description: `The input and output of one step in full, or of up to ${MAX_STEPS} steps with long texts shortened.`,
  input: z.object({
    id: runId,
    from: z.int().min(1).describe("a step's number"),
    to: z.int().min(1).optional().describe('the last step (default: only the first)'),
  }),
  async answer({ id, from, to = from }, { spoor, hide }) {
    const run = expectFound(await spoor.getRun({ id }), 'run', id);
    if (from > run.steps.length) throw new UserError(`from: the run has ${plural(run.steps.length, 'step')}.`);
    if (to < from) throw new UserError('to: it must not be less than from.');
    const last = Math.min(to, run.steps.length, from + MAX_STEPS - 1);
    const loading = run.steps
      .slice(from - 1, last)
      .map(async (step) => ({ step, ...(await spoor.getStep({ id, step: step.id })) }));
    const show = last === from ? (text: string) => text : foldMiddle;
    const texts = (await hide(await Promise.all(loading), [run.id])).map(({ step, input = null, output = null }) =>
      lines(
        `## ${nameStep(step)}`,
        show(describeBody(input) || step.summary),
        output && `### Result\n${show(describeBody(output))}`,
      ),
    );
    return {
      data: paragraphs(...texts),
      hint: lines(
        last > from && 'Read a step alone for its whole text.',
        last < Math.min(to, run.steps.length) && `Go on with from=${last + 1}.`,
      ),
      link: runUrl(run.id, { step: from }),
    };
  },
});

const DIFFERENCES = { input: 'other input', output: 'other output', outcome: 'other outcome' };

function describeDifference({ a, b, state }: AlignedRow): string {
  if (!a || !b) return a ? `Only A: ${outlineStep(a)}` : b ? `Only B: ${outlineStep(b)}` : '';
  const how = Reflect.get(DIFFERENCES, state) ?? state;
  return lines(`A: ${outlineStep(a)}`, `  B, ${how}: ${outlineStep(b)}`);
}

export const compare_runs = tool({
  description: 'The steps at which two runs act differently.',
  input: z.object({ a: runId, b: runId.optional().describe('default: the closest passing run of the same case') }),
  async answer(input, { spoor, hide }) {
    const compared = await spoor.compareRuns(input);
    const { a, b, rows } = await hide(compared, [compared.a.id, compared.b?.id]);
    if (!b) throw new UserError('No other run of its case passed. Name the second run with b.');
    const differing = rows.filter(({ isDifference }) => isDifference);
    return {
      data: paragraphs(
        lines(
          `A: ${describeRun(a)}`,
          a.reason && `  why: ${a.reason}`,
          `B: ${describeRun(b)}`,
          b.reason && `  why: ${b.reason}`,
        ),
        listUnder(
          `${differing.length} of ${plural(rows.length, 'aligned step')} differ`,
          differing.map(describeDifference),
        ) || 'They act alike.',
      ),
      link: url('/runs/compare', { a: a.id, b: b.id }),
    };
  },
});
