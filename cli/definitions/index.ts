// The program with all its commands, in the order that --help lists them.
import { defineBenchmarkCommands } from './benchmarks';
import { defineConfigCommands } from './config';
import { defineContractCommands } from './contracts';
import { defineDataCommands } from './data';
import { defineEvalCommands } from './evals';
import { defineExploreCommands } from './explore';
import { defineFailureCommands } from './failures';
import { definePermissionCommands } from './permissions';
import { defineSharingCommands } from './sharing';
import { defineTableCommands } from './tables';

export { program } from './shared';

defineDataCommands();
defineFailureCommands();
defineBenchmarkCommands();
defineExploreCommands();
definePermissionCommands();
defineContractCommands();
defineConfigCommands();
defineEvalCommands();
defineSharingCommands();
defineTableCommands();
