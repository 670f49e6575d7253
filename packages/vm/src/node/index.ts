export { findJdk } from '@tazza/jdk-shim/node';
export { VmError } from '@tazza/loader';
export { type JavaCommand, partsOf, runJava, startJava } from './run-java.ts';
export { writeStartUpData } from './start-up-data.ts';
export { expandWildcards } from './wildcards.ts';
