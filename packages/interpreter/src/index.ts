export { generateInterpreter, type GeneratorOptions } from './generator/module.ts';
export { Interpreter, type InterpreterOptions } from './interpreter.ts';
