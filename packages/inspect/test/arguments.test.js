import { expect, test } from 'vitest';
import { Debugger, formatClassHistogram, formatThreadDump, Inspector, Profiler, writeHeapDump } from '../src/index.ts';
import { currentVersionOf, modifiersOf, statusOf, variablesOf } from '../src/classes.ts';
import * as views from '../src/views/index.ts';
import { prepare } from './fixture.js';

test('a wrong argument gets a TypeError that says what was expected', async () => {
  const { inspector, pauseAt, debug } = await prepare(['Steered', 'popping']);
  const thread = await pauseAt('inner');
  const { vm, objects } = inspector;
  const { interventions, suspension } = debug();
  const [frame] = thread.frames();
  const { method } = frame;
  const takeInspectors = Object.entries(views).filter(([name]) => /^view|Log$|^describe/.test(name));
  for (const [wrong, expected] of [
    [() => new Inspector({ runtime: vm }), 'vm must be a Runtime'],
    [() => formatClassHistogram(inspector), 'vm must be a Runtime'],
    [() => formatThreadDump(vm), 'the strings time and vmDescription'],
    [() => writeHeapDump(vm, 'heap.hprof'), 'sink must be a function'],
    [() => new Profiler(vm), 'a positive number of microseconds'],
    [() => new Debugger(vm, () => {}), 'must be an Inspector'],
    [() => new Debugger(inspector), 'listener must be a function'],
    [() => debug().request(), 'spec.kind must be one of breakpoint, line, step'],
    [() => debug().request({ kind: 'line', sourceFile: 'A.java', line: '4' }), 'spec.line must be an integer'],
    [() => debug().request({ kind: 'breakpoint', method: 'main', bci: 0 }), 'method must be a Method'],
    [() => debug().request({ kind: 'step', thread, size: 'line' }), 'spec.depth must be one of into, over, out'],
    [() => debug().request({ kind: 'fieldAccess', field: 'calls' }), 'field must be a Field'],
    [() => debug().request({ kind: 'moment' }), 'spec.moment must be'],
    [() => suspension.suspend(thread.id), 'an InspectedThread, or the `thread` of one'],
    [() => interventions.interrupt(thread.id), 'thread must be an InspectedThread'],
    [() => interventions.invoke(thread, { kind: 'exact', method }, () => {}), 'call.args must be an array'],
    [() => interventions.redefine([[method.holder, 'bytes']]), 'an array of [JavaClass, Uint8Array]'],
    [() => frame.setLocal(0, 6), "value must be like { type: 'I', value: 6 }"],
    [() => frame.setLocal(0, { type: 'J', value: 6 }), 'value: 6n'],
    [() => frame.getLocal('n', 'I'), 'slot must be the index'],
    [() => objects.classOf({ type: 'L', id: thread.id }), 'id must be a number'],
    [() => objects.isA(thread.id, 'java.lang.Thread'), 'an internal name'],
    [() => objects.getField(0, 'calls'), 'field must be a Field'],
    [() => objects.instancesOf('Steered'), 'type must be a JavaClass'],
    [() => objects.newString(null), 'text must be a string'],
    [() => views.viewClass(inspector, method.holder), 'the `key` of a class'],
    [() => views.viewHeapGraph(inspector, thread.id), 'an array of ids'],
    ...[statusOf, modifiersOf].map((ask) => [() => ask('Steered'), 'type must be a JavaClass']),
    ...[variablesOf, currentVersionOf].map((ask) => [() => ask(frame.method.name), 'method must be a Method']),
    ...takeInspectors.map(([name, view]) => [() => (name.endsWith('Log') ? new view(vm) : view(vm)), 'an Inspector']),
  ]) {
    expect(wrong, String(wrong)).toThrow(TypeError);
    expect(wrong).toThrow(expected);
  }
});
