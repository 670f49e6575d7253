import type { Field, JavaClass, Method } from '@tazza/loader';
import { Dispatcher } from './dispatcher.ts';
import { Entries } from './entries.ts';
import { Environments } from './env/environments.ts';
import { Loans } from './env/loans.ts';
import { MemberIds } from './env/members.ts';
import { References } from './env/references.ts';
import type { BridgedVm, Shared } from './env/shared.ts';
import { FUNCTION_NAMES, FUNCTIONS, RESERVED_SLOTS } from './env/table.ts';
import { INVOCATION_FUNCTIONS, INVOKE_INTERFACE, RESERVED_INVOKE_SLOTS } from './invocation.ts';
import { CONTROL, Control } from './machine/layout.ts';
import { Machine } from './machine/machine.ts';
import { ProcessMemory } from './machine/process-memory.ts';
import type { NativeBody } from './native-body.ts';
import { nativeMethod } from './native-method.ts';
import type { BridgeOptions } from './options.ts';
import type { Platform } from './platform.ts';
import { Reports } from './reports.ts';
import { Routes } from './routes.ts';
import { meetUnattached } from './unattached.ts';

/** From `JNI_VERSION_1_1` to `JNI_VERSION_24`. */
const VERSIONS = [
  0x1_0001, 0x1_0002, 0x1_0004, 0x1_0006, 0x1_0008, 0x9_0000, 0xa_0000, 0x13_0000, 0x14_0000, 0x15_0000, 0x18_0000,
];

/** Makes the parts between one VM and C, and fills the tables through which C calls. */
export class Session implements Shared {
  readonly vm: BridgedVm;
  readonly options: BridgeOptions;
  readonly platform: Platform;
  readonly isChecked: boolean;
  readonly memory: ProcessMemory;
  readonly machine: Machine;
  readonly references: References;
  readonly loans: Loans;
  readonly routes: Routes;
  readonly reports: Reports;
  readonly methods = new MemberIds<Method>('method', 0x1002);
  readonly fields = new MemberIds<Field>('field', 0x1004);
  readonly versions: readonly number[];
  readonly entries: Entries;
  readonly environments: Environments;
  readonly dispatcher: Dispatcher;
  hasCrashed = false;
  private readonly bootClasses = new Map<string, JavaClass>();

  constructor(vm: BridgedVm, options: BridgeOptions) {
    const { platform, mode = 'auto', mappedFiles = [], print = console.log, library } = options;
    this.vm = vm;
    this.options = options;
    this.platform = platform;
    this.isChecked = options.isChecked === true;
    this.memory = new ProcessMemory(vm, platform, mappedFiles);
    this.machine = new Machine(platform, this.memory, mode, (coroutine) => meetUnattached(this, coroutine));
    this.references = new References(vm);
    this.loans = new Loans(vm, this.memory, this.isChecked);
    this.routes = new Routes(platform, this.memory, mode);
    this.reports = new Reports(vm, print);
    this.versions = VERSIONS.filter((version) => version <= (library?.jniVersion ?? Infinity));
    this.entries = new Entries(this.machine);
    this.environments = new Environments(this);
    this.dispatcher = new Dispatcher(this, this.machine, this.entries);

    const { memory, entries } = this;
    FUNCTION_NAMES.forEach((name, i) => {
      const address = entries.add({ name, kind: 'environment', function: FUNCTIONS[name] });
      memory.setPointer(CONTROL + Control.nativeInterface + 8 * (RESERVED_SLOTS + i), address);
    });
    INVOKE_INTERFACE.forEach((name, i) => {
      const address = entries.add({ name, kind: 'invocation', function: INVOCATION_FUNCTIONS[name] });
      memory.setPointer(CONTROL + Control.invokeInterface + 8 * (RESERVED_INVOKE_SLOTS + i), address);
    });
    memory.setPointer(CONTROL + Control.javaVm, CONTROL + Control.invokeInterface);
  }

  bootClass(name: string): JavaClass {
    let type = this.bootClasses.get(name);
    if (!type) this.bootClasses.set(name, (type = this.vm.classes.boot(name)));
    return type;
  }

  nativeAt(method: Method, address: number): NativeBody {
    return nativeMethod(this, method, address);
  }
}
