import { copiesOfResults, copyOfRun, exportPlan, resultLines, runLines, wholeRun } from '../read/export';
import { revision } from '../revision';
import { saveFilter, setNote, setOwnVerdict } from '../write/notes';
import { setSuiteGraders } from '../write/suite-graders';

export const queries = { exportPlan, copyOfRun, copiesOfResults, runLines, resultLines, wholeRun, revision };

export const edits = { setNote, setOwnVerdict, saveFilter, setSuiteGraders };
