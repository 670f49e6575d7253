import { type Method, VmError } from '@tazza/loader';
import { type ClassBytes, type StandaloneOptions, StandaloneRuntime } from '@tazza/runtime/standalone';
import { Batch } from '../batch.ts';
import { compile } from '../compile.ts';
import { Environment, supportsCompiler } from '../environment.ts';
import { graphText } from '../graph/printer.ts';
import type { Optimizations } from '../optimize/passes.ts';
import { allOptimizations, checkIsObject } from '../options.ts';
import { withoutInterpreter } from './unlinked-code.ts';

/** The options of a `StandaloneRuntime` say where other classes are, and which collector the code is for. */
export interface CompileMethodOptions extends StandaloneOptions {
  readonly optimizations?: Partial<Optimizations>;
}

export interface CompiledMethod {
  /** A module that imports a VM's memory, function table and helpers. */
  readonly wasm: Uint8Array<ArrayBuffer>;
  /** That of the method's function. It takes the arguments, the method's record and what is left of the host's stack. */
  readonly exportName: string;
  /** The graph as text after `parse`, and after each pass that ran. */
  readonly graphs: readonly { readonly pass: string; readonly text: string }[];
}

function findMethod(methods: readonly Method[], name: string): Method {
  const signature = (method: Method): string => method.name + method.descriptor;
  const named = methods.filter((method) => method.code && [method.name, signature(method)].includes(name));
  if (named.length === 1) return named[0];
  const choices = named.length > 0 ? named : methods.filter(({ code }) => code);
  throw new TypeError(`expected one method that has bytecode: ${choices.map(signature).join(' or ')}`);
}

/**
 * Verifies a class and compiles one of its methods, as `-XX:CompileThreshold=0` does before the method first runs.
 * Only an interpreter (the option `createEngine`) links instructions. Without one, the code leaves at any instruction
 * that allocates, or names a class, a member or a string.
 * @param name Where it is overloaded, it goes on with the descriptor: `max(II)I`.
 */
export async function compileMethod(
  classFile: ClassBytes,
  name: string,
  options: CompileMethodOptions = {},
): Promise<CompiledMethod> {
  if (typeof name !== 'string') throw new TypeError("expected the name of a method, such as 'max' or 'max(II)I'");
  checkIsObject(options, 'options', '{ optimizations: { inline: false } }');
  const { optimizations: chosen, ...forRuntime } = options;
  const optimizations = allOptimizations(chosen);
  const vm = await StandaloneRuntime.create(forRuntime);
  const className = vm.define(classFile);
  const holder = await vm.run(function* () {
    const loaded = vm.classes.boot(className);
    yield* vm.linker.link(loaded);
    return loaded;
  });
  const method = findMethod(holder.methods, name);

  const support = supportsCompiler(vm.engine) ? vm.engine : withoutInterpreter();
  const environment = new Environment(vm, support, optimizations, true);
  const obstacle = environment.obstacleTo(method, undefined);
  if (obstacle !== undefined) throw new VmError(`${method} cannot be compiled: ${obstacle}`);
  const graphs: { pass: string; text: string }[] = [];
  environment.observerFor = () => (pass, graph) => graphs.push({ pass, text: graphText(graph) });

  const batch = new Batch(vm, environment.table, support.helpers);
  let sites = 0;
  const { index } = compile(environment, batch, {
    method,
    loopBci: undefined,
    speculates: true,
    promotionThreshold: undefined,
    reserveSite: () => ++sites,
  });
  return { wasm: batch.encode(), exportName: String(index), graphs };
}
