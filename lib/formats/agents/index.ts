import { openAiChat } from '../chat/chat';
import type { Format } from '../format';
import { codexExec } from './codex/exec';
import { codexRollout } from './codex/rollout';
import { geminiCli } from './gemini';
import { openHands } from './openhands/openhands';
import { otlp } from './otlp/otlp';
import { miniSweAgent } from './swe/mini';
import { sweAgent } from './swe/swe-agent';

/** Chat files come last, because several of the others hold a list of messages too. */
export const AGENT_FORMATS: Format[] = [
  codexRollout,
  codexExec,
  geminiCli,
  sweAgent,
  miniSweAgent,
  openHands,
  otlp,
  openAiChat,
];
