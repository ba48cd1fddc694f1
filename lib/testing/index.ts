// `spoor/testing`. Whatever is exported here must keep working in every later release.
export { type ContractReport, type ContractRules, checkContracts } from './contracts';
export {
  type AssistantMessage,
  assistantMessage,
  type ContentBlock,
  type Message,
  type ResultMessage,
  resultMessage,
  textMessage,
  toolResultMessage,
  toolUseMessage,
  type UserMessage,
} from './messages';
export { type TempProject, tempProject } from './project';
export { type RecordedResult, type RecordingLabels, record, recordResult } from './record';
export { type Replay, type ReplayedQuery, replay } from './replay';
