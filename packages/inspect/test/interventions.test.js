// Reading and changing objects and threads, and the events that tell of them.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { currentVersionOf, modifiersOf, statusOf, variablesOf } from '../src/index.ts';
import { atLine, classes, prepare } from './fixture.js';

const int = (value) => ({ type: 'I', value });
const reference = (id) => ({ type: 'L', id });
const refused = (refusal) => expect.objectContaining({ name: 'InspectionError', refusal });
const localsOf = (thread) =>
  Object.fromEntries(
    thread
      .frames()[0]
      .variables()
      .map(({ name, value }) => [name, value.id]),
  );

async function steer(method) {
  const run = await prepare(['Steered', method]);
  const type = (name) => run.inspector.classes().find((other) => other.name === name);
  const output = async () => (expect(await run.finish()).toBe(0), run.printed().stdout);
  return { ...run, objects: run.inspector.objects, type, output };
}

test('objects are read, set, made and found by ids that outlast a collection', async () => {
  const { inspector, objects, type, pauseAt, output } = await steer('objects');
  const { box, boxes, shorts } = localsOf(await pauseAt('made'));
  const [kept, dropped] = ['kept', 'dropped'].map((text) => objects.newString(text));
  inspector.ids.pin(kept);
  expect(localsOf(await pauseAt('moved'))).toEqual({ box, boxes, shorts });
  expect(objects.text(kept)).toBe('kept');
  expect(() => objects.text(dropped)).toThrow(refused('collected object'));

  const Box = type('Steered$Box');
  const [count, content] = objects.fieldsOf(Box);
  expect([count.name, content.name, objects.getField(box, count)]).toEqual(['count', 'content', int(7)]);
  expect(objects.elements(shorts, 1).map(({ value }) => value)).toEqual([-2, 3]);
  expect([objects.instancesOf(Box), objects.countInstances().get(Box)]).toEqual([[box], 1]);
  expect(objects.referrersOf(box)).toEqual([boxes]);
  expect(objects.reflectedBy(objects.mirrorOf(Box))).toBe(Box);
  expect(objects.elements(objects.newArray(objects.classOf(boxes), 2))).toEqual([reference(0), reference(0)]);

  expect(() => objects.setElements(boxes, 0, [reference(0), reference(kept)])).toThrow(refused('wrong type'));
  expect(objects.elements(boxes)).toEqual([reference(box), reference(0)]);
  expect(() => objects.elements(shorts, 2, 2)).toThrow(refused('out of bounds'));
  expect(() => objects.newArray(objects.classOf(shorts), 2 ** 30)).toThrow(refused('out of memory'));
  for (const wrong of [() => objects.getField(kept, count), () => objects.length(box), () => inspector.thread(box)])
    expect(wrong).toThrow(refused('wrong type'));

  expect([statusOf(Box), modifiersOf(Box), modifiersOf(objects.classOf(shorts))]).toEqual(['initialized', 0x28, 0x411]);
  expect(variablesOf(Box.declaredMethod('<init>')).map(({ name }) => name)).toEqual(['this', 'content']);
  expect(inspector.classesVisibleTo(inspector.ids.idOf(Box.loader.object))).toContain(Box);
  const nameOf = (module) => objects.text(objects.getFieldNamed(module, 'java/lang/Module', 'name').id || kept);
  expect(inspector.modules().map(nameOf)).toContain('java.base');

  objects.setField(box, count, int(8));
  objects.setField(box, content, reference(kept));
  objects.setField(0, Box.fieldNamed('made'), { type: 'J', value: -1n });
  objects.setElements(boxes, 1, [reference(box)]);
  objects.setElements(shorts, 2, [{ type: 'S', value: -300 }]);
  expect(await output()).toBe('8 -1 kept -300\n');
});

test('a stopped thread calls methods, and is then where it was', async () => {
  const { objects, type, pauseAt, debug } = await steer('objects');
  const thread = await pauseAt('made');
  const { box } = localsOf(thread);
  const [Base, Box] = ['Steered$Base', 'Steered$Box'].map(type);
  const call = (kind, method, receiver, ...args) =>
    new Promise((resolve) => {
      debug().interventions.invoke(thread, { kind, method, receiver, args }, (outcome) =>
        resolve(outcome, debug().pause()),
      );
      debug().proceed();
    });
  const who = async (kind, id) => objects.text((await call(kind, Base.declaredMethod('who'), id)).value.id);
  expect([await who('virtual', box), await who('exact', box)]).toEqual(['box of tea', 'base']);
  const made = await call('new', Box.declaredMethod('<init>'), undefined, reference(box));
  expect(await who('virtual', made.value.id)).toMatch(/^box of Steered\$Box@/);
  const { exception } = await call('exact', Box.declaredMethod('fail'));
  expect(objects.classOf(exception).name).toBe('java/lang/IllegalStateException');
  await expect(call('exact', Box.declaredMethod('fail'), 0, int(1))).rejects.toEqual(refused('wrong type'));
  expect(thread.frames()[0].line).toBe(atLine('Steered', 'made').line);
});

test('fields and calls are reported in order, with their values', async () => {
  const { type, pauseAt, debug } = await steer('fields');
  const thread = await pauseAt('before');
  const { box } = localsOf(thread);
  const seen = [];
  const note = ({ kind, field, location, object, value }) => {
    if (location.method.holder.name === 'Steered')
      seen.push([kind, (field ?? location.method).name, object, value?.value]);
    return false;
  };
  const [count, made] = [type('Steered$Base').fieldNamed('count'), type('Steered$Box').fieldNamed('made')];
  const twice = type('Steered').declaredMethod('twice');
  for (const spec of [
    { kind: 'fieldAccess', field: count },
    { kind: 'fieldModification', field: count },
    { kind: 'fieldModification', field: made },
    { kind: 'methodEntry' },
    { kind: 'methodExit', thread },
    { kind: 'breakpoint', method: twice, bci: 2 },
  ])
    debug().request(spec, note);
  expect(() => debug().request({ kind: 'breakpoint', method: twice, bci: 9 })).toThrow(refused('no such location'));
  await pauseAt('after');
  expect(seen).toEqual([
    ['fieldAccess', 'count', box, undefined],
    ['methodEntry', 'twice', undefined, undefined],
    ['breakpoint', 'twice', undefined, undefined],
    ['methodExit', 'twice', undefined, 6],
    ['fieldModification', 'count', box, 13],
    ['fieldModification', 'made', 0, 5n],
  ]);
});

test('popped frames let go of their monitors, and are called again', async () => {
  const { pauseAt, debug, output } = await steer('popping');
  const thread = await pauseAt('inner');
  expect(thread.monitorsByFrame()).toEqual([{ id: expect.any(Number), frame: 1 }]);
  expect(() => debug().interventions.popFrames(thread, thread.frames().at(-1))).toThrow(refused('no caller'));
  thread.frames()[1].setLocal(0, int(4));
  debug().interventions.popFrames(thread, thread.frames()[1]);
  expect([thread.frames()[0].method.name, thread.monitors()]).toEqual(['popping', []]);
  expect(await output()).toBe('50 2\n');
});

test('a class is redefined, unless the new file is not fit', async () => {
  const { type, pauseAt, debug, output } = await steer('swapping');
  debug().suspension.suspend((await pauseAt('swap')).thread);
  debug().proceed();
  const Swapped = type('Steered$Swapped');
  const [constructor, answer] = Swapped.methods;
  const bytes = readFileSync(join(classes, 'Steered$Swapped.class'));
  bytes.writeInt16BE(-7, bytes.indexOf(Buffer.of(0x11, 0x30, 0x39)) + 1);
  const redefine = (file) => debug().interventions.redefine([[Swapped, file]]);
  expect(await redefine(bytes.subarray(0, 50))).toMatchObject({
    className: expect.stringContaining('ClassFormatError'),
  });
  expect(await redefine(bytes)).toBeUndefined();
  expect(currentVersionOf(constructor).name).toBe(constructor.name);
  expect(currentVersionOf(Swapped.methodAt(answer.index)).code.bytecode[2]).toBe(0xf9);
  debug().suspension.reset();
  expect(await output()).toBe('12345 -7\n');
});

test('waiting threads are seen in their group, interrupted and made to throw', async () => {
  const { inspector, pauseAt, debug, output } = await steer('threads');
  const main = await pauseAt('waiting');
  const locals = localsOf(main);
  const [first, second] = [locals.first, locals.second].map((id) => inspector.thread(id));
  expect(first).toMatchObject({ state: 'waiting', isInWaitSet: true, isVirtual: false, group: locals.group });
  expect([first.monitors(), first.monitorEntries()]).toEqual([[], [first.blocker]]);
  expect(inspector.subgroupsOf(main.group)).toEqual([locals.group]);
  debug().interventions.interrupt(first);
  await pauseAt('one left');
  expect(first).toMatchObject({ state: 'terminated', group: 0 });
  expect(() => debug().interventions.interrupt(first)).toThrow(refused('dead thread'));
  debug().interventions.throwIn(second, locals.problem);
  expect(await output()).toBe(
    'first java.lang.InterruptedException true\nsecond java.lang.IllegalStateException: stop true\n',
  );
});

test('a class is reported when it is prepared and when it is unloaded', async () => {
  const { debug, finish } = await steer('unloading');
  const seen = [];
  for (const kind of ['classPrepare', 'classUnload'])
    debug().request({ kind }, ({ name, javaClass }) => (seen.push(`${kind} ${name ?? javaClass.name}`), false));
  expect(await finish()).toBe(0);
  expect(seen.filter((text) => text.endsWith('Transient'))).toEqual([
    'classPrepare Steered$Transient',
    'classUnload Steered$Transient',
  ]);
});
