import { sizeOf } from '@tazza/heap-gc';
import { type JavaClass, JavaError, langError, type LoaderData, type Task } from '@tazza/loader';
import { classArray } from '@tazza/natives';
import { type NativeTable, redefineClasses, type Runtime } from '@tazza/runtime';
import { type Agent, Agents, BootSearchPath, INSTRUMENTATION } from './agents.ts';
import { appendToClassPath, runAgent } from './start-agent.ts';

function agentOf(vm: Runtime, index: bigint): Agent {
  return vm.state(Agents).all[Number(index)];
}

function isModifiable(type: JavaClass): boolean {
  return type.hasFile && !type.isHidden;
}

function modifiable(vm: Runtime, mirror: number): JavaClass {
  if (mirror === 0) throw langError('NullPointerException');
  const type = vm.mirrors.classOf(mirror);
  if (!isModifiable(type)) throw new JavaError('java/lang/instrument/UnmodifiableClassException');
  return type;
}

function* transformAndRedefine(vm: Runtime, inputs: [JavaClass, Uint8Array][], isRetransformation: boolean): Task {
  const agents = vm.state(Agents);
  const outputs: [JavaClass, Uint8Array][] = [];
  for (const [type, bytes] of inputs) {
    const domain = vm.handle(vm.objects.get(type.mirror, 'protectionDomain'));
    const subject = { loader: type.loader, name: type.name, domain, redefined: type };
    outputs.push([type, yield* agents.transform(subject, bytes, isRetransformation)]);
  }
  yield* redefineClasses(vm, outputs);
  for (const [type, bytes] of outputs) agents.noteRedefinition(type, bytes);
}

function loadedClasses({ area }: Runtime): JavaClass[] {
  const all = area.loaders.flatMap(({ classRecords }) => classRecords).map((record) => area.classAt(record));
  return all.filter((type) => !type.isPrimitive);
}

function isInitiatedBy(loader: LoaderData, { elementType }: JavaClass): boolean {
  return elementType.isPrimitive || loader.find(elementType.name) === elementType;
}

export const instrumentNatives: NativeTable = {
  [INSTRUMENTATION]: {
    jarFile: (vm, _: number, agent: bigint) => vm.strings.create(agentOf(vm, agent).jar),
    loadAgent0: (vm, jar: number) => runAgent(vm, vm.strings.read(jar), true, ''),
    isModifiableClass0: (vm, _: number, _agent: bigint, mirror: number) => isModifiable(vm.mirrors.classOf(mirror)),
    isRetransformClassesSupported0: (vm, _: number, agent: bigint) => agentOf(vm, agent).canRetransform,
    getObjectSize0: (vm, _: number, _agent: bigint, object: number) => BigInt(sizeOf(vm.memory, object)),
    getAllLoadedClasses0: (vm) => classArray(vm, loadedClasses(vm)),

    getInitiatedClasses0(vm, _: number, _agent: bigint, object: number): number {
      const loader = vm.mirrors.loaderOf(object);
      return classArray(
        vm,
        loadedClasses(vm).filter((type) => isInitiatedBy(loader, type)),
      );
    },

    setHasTransformers(vm, _: number, agent: bigint, has: number): void {
      agentOf(vm, agent).hasTransformers[0] = has !== 0;
    },

    setHasRetransformableTransformers(vm, _: number, agent: bigint, has: number): void {
      agentOf(vm, agent).hasTransformers[1] = has !== 0;
    },

    appendToClassLoaderSearch0(vm, _: number, _agent: bigint, jar: number, isForBoot: number): Task | void {
      const path = vm.strings.read(jar);
      return isForBoot ? vm.provided(BootSearchPath).append(path) : appendToClassPath(vm, path);
    },

    retransformClasses0(vm, _: number, _agent: bigint, mirrors: number): Task {
      const types = vm.objects.elements(mirrors).map((mirror) => modifiable(vm, mirror));
      return transformAndRedefine(
        vm,
        types.map((type) => [type, vm.state(Agents).inputOf(type)]),
        true,
      );
    },

    redefineClasses0(vm, _: number, _agent: bigint, definitions: number): Task {
      const { objects } = vm;
      const inputs = objects
        .elements(definitions)
        .map((definition): [JavaClass, Uint8Array] => [
          modifiable(vm, objects.get(definition, 'mClass')),
          objects.bytes(objects.get(definition, 'mClassFile')).slice(),
        ]);
      return transformAndRedefine(vm, inputs, false);
    },
  },
};
