import type { ComponentType } from 'react';
import { ChangesView } from './changes/changes-view';
import { ConversationView } from './conversation/conversation-view';
import { StepsView } from './steps-view';
import type { ViewProps } from './view-props';

interface RunView {
  /** Its value of `view` in the URL. */
  id: string;
  name: string;
  View: ComponentType<ViewProps>;
}

/** The ways to read a run, in the order of their buttons. */
export const RUN_VIEWS: RunView[] = [
  { id: 'steps', name: 'Steps', View: StepsView },
  { id: 'conversation', name: 'Conversation', View: ConversationView },
  { id: 'changes', name: 'Changes', View: ChangesView },
];
