import type { Task } from '@tazza/loader';
import type { Value } from '@tazza/runtime';
import type { Route } from '../env/environment.ts';
import { type Place, stackBytesOf } from '../machine/lane.ts';
import type { Session } from '../session.ts';
import {
  type Placeholder,
  placeOfArgument,
  type ResultPart,
  resultPartsOf,
  signatureOf,
  storagesOf,
} from './storage.ts';

/** What a `NativeEntryPoint` stands for. */
interface Downcall {
  readonly types: readonly string[];
  readonly result: string;
  readonly places: readonly (Place | Placeholder | undefined)[];
  readonly stackBytes: number;
  readonly parts: readonly ResultPart[];
  readonly isCritical: boolean;
}

/** Calls from method handles to C. */
export class Downcalls {
  private readonly session: Session;
  private readonly stubs = new Map<bigint, Downcall>();
  private lastId = 0n;

  constructor(session: Session) {
    this.session = session;
  }

  add(methodType: number, argumentMoves: number, resultMoves: number, isCritical: boolean): bigint {
    const { vm } = this.session;
    const places = storagesOf(vm, argumentMoves).map((storage) => storage && placeOfArgument(storage));
    const stackBytes = stackBytesOf(places.filter((place) => typeof place === 'number'));
    const parts = resultPartsOf(vm, resultMoves);
    this.stubs.set(++this.lastId, { ...signatureOf(vm, methodType), places, stackBytes, parts, isCritical });
    return this.lastId;
  }

  remove(id: bigint): boolean {
    return this.stubs.delete(id);
  }

  /** The entry point comes after the arguments. */
  call(args: readonly Value[]): Value | Task<Value> {
    const { session } = this;
    const { vm, env, memory } = session;
    const id = vm.objects.getLong(args[args.length - 1] as number, 'downcallStubAddress');
    const { types, result, places, stackBytes, parts, isCritical } = this.stubs.get(id) as Downcall;
    const valueAt = (i: number): Value => {
      if (types[i] !== 'L') return args[i];
      // A segment that may be on the heap comes as its array, or null, and an offset.
      return args[i] === 0 ? args[i + 1] : memory.linearBase + (args[i] as number) + Number(args[i + 1]);
    };
    const addressFor = (placeholder: Placeholder): number =>
      places.includes(placeholder) ? Number(valueAt(places.indexOf(placeholder))) : 0;
    const [target, returnBuffer, capturedState] = [
      addressFor('target'),
      addressFor('returnBuffer'),
      addressFor('capturedState'),
    ];
    // A critical function is brief and never calls back, and may be given the heap itself.
    const route: Route = isCritical ? { usesThreads: false, callers: 0 } : session.routes.of(target);
    const lane = env.enter(route, undefined);
    lane.prepare(target, stackBytes);
    places.forEach((place, i) => typeof place === 'number' && lane.write(place, types[i], valueAt(i)));
    if (isCritical) vm.collector.pins.push(vm.thread);
    return session.run(env, lane, () => {
      if (isCritical) vm.collector.pins.splice(vm.collector.pins.indexOf(vm.thread), 1);
      if (capturedState !== 0) memory.setInt32(capturedState, lane.errno);
      for (const { place, offset } of returnBuffer === 0 ? [] : parts) {
        memory.setInt64(returnBuffer + offset, lane.read(place, 'J') as bigint);
      }
      const value = result === 'V' ? 0 : lane.read(parts[0].place, result);
      const thrown = env.leave();
      if (thrown !== 0) throw vm.throwables.wrap(thrown);
      return value;
    });
  }
}
