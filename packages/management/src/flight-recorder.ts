// The ways into Flight Recorder, which is loaded at the first use of one.
import type { Task } from '@tazza/loader';
import { awaiting, Release, Settings } from '@tazza/natives';
import { libraryClass, type Runtime } from '@tazza/runtime';
import { isContainerized } from './beans/system.ts';
import { Allocations } from './beans/thread-accounts.ts';
import { checkRuntime } from './check-arguments.ts';
import type { Command } from './commands/command-line.ts';
import { Diagnostics } from './diagnostics.ts';
import { recorderFlags } from './flags/declarations.ts';
import { flagsOf } from './flags/values.ts';
import { loadRecorder, type RecorderPackage } from './load-recorder.ts';

function* recorder(): Task<RecorderPackage> {
  const loading = loadRecorder();
  return loading instanceof Promise ? yield* awaiting(loading) : loading;
}

export const recorderMethods = libraryClass('jdk/jfr/internal/JVM', {
  'static registerNatives()V': {
    *blocks(vm) {
      yield* (yield* recorder()).installRecorder(vm, {
        flags: () => flagsOf(vm).values(),
        allocatedBytes: (thread) => vm.state(Allocations).bytesOf(thread),
        isContainerized: () => isContainerized(vm),
        threadDump: () => vm.provided(Diagnostics).threadDump(false),
      });
    },
  },
});

/** `JFR.name` */
export function recorderCommand(name: string, description: string): Command {
  return {
    description,
    impact: 'Low',
    parameters: [{ name: 'options', type: 'STRING', description: 'name=value, as help lists them' }],
    isAvailable: (vm) => name !== 'view' || vm.provided(Release).recorder.hasViews,
    *runLine(vm, line) {
      return yield* (yield* recorder()).runRecorderCommand(vm, name, line);
    },
    *help(vm) {
      return yield* (yield* recorder()).recorderHelp(vm, name);
    },
  };
}

/** A task that acts on `-XX:StartFlightRecording` and `-XX:FlightRecorderOptions`, or undefined if neither was given. */
export function startFlightRecordings(vm: Runtime): Task | undefined {
  checkRuntime(vm);
  const { FlightRecorderOptions: options, StartFlightRecording: starts } = recorderFlags.given(
    vm.provided(Settings).flags,
  );
  function* start(): Task {
    yield* (yield* recorder()).startRecordings(vm, options, starts);
  }
  return options || starts ? start() : undefined;
}
