export { JDWP_HELP, JdwpStartError, parseJdwpOptions } from '@tazza/jdwp';
export { VmError } from '@tazza/loader';
export { declareJars } from './declare-jars.ts';
export { type JavaCommand, partsOf, runJava, startJava } from './run-java.ts';
export { writeStartUpData } from './web/start-up-data.ts';
export { expandWildcards } from './wildcards.ts';
