import { revision } from '../revision';
import { saveFilter, setNote, setOwnVerdict } from '../write/notes';
import { setSuiteGraders } from '../write/suite-graders';

export const queries = { revision };

export const edits = { setNote, setOwnVerdict, saveFilter, setSuiteGraders };
