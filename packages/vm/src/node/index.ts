export { VmError } from '@tazza/loader';
export { type JavaCommand, runJava } from './run-java.ts';
