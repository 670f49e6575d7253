export { checkCollector, type CheckOptions, type ConformanceCheck, conformanceChecks } from './checks.ts';
export { type MockOptions, MockVm, Reference } from './mock-vm.ts';
export { ConformanceError } from './model.ts';
export { Mutator } from './mutator.ts';
