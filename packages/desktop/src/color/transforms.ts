// Converts pixels through a chain of profiles.
import { Host } from '@tazza/natives';
import type { Runtime } from '@tazza/runtime';
import { assetsOf } from '../assets.ts';
import { isTrap, LittleCms } from './little-cms.ts';
import { type Profile, signature } from './profile.ts';

/** The formats are those of Little CMS, which the class library composes. */
export interface Transform {
  /** The same for two that do the same. */
  readonly key: string;
  readonly profiles: readonly Profile[];
  readonly intent: number;
  readonly input: number;
  readonly output: number;
}

export const MOST_PIXELS = 4096;
/** Fifteen channels and an extra one, of two bytes each. */
const LARGEST_PIXEL = 32;
/** Each has tables of up to some megabytes, and is linked again if it is needed again. */
const MOST_LINKED = 32;

const COPY_ALPHA = 0x04000000;
const SOFT_PROOFING = 0x4000;
const ONE_EXTRA = 1 << 7;
/** Leaves out the colour space, which would make the library check it and choose other encodings. */
const LAYOUT = 0xffff;

const extrasOf = (format: number): number => (format >> 7) & 7;
export const pixelBytes = (format: number): number => (format & 7) * (((format >> 3) & 15) + extrasOf(format));

let compiled: WebAssembly.Module | undefined;

/** A proof leaves its profile by the colorimetric table, so that is given the table of the intent. */
function asProof(profile: Profile, intent: number): Profile {
  const table = (kind: string): Uint8Array | undefined =>
    profile.tags.get(signature(kind + (intent === 3 ? 1 : intent))) ?? profile.tags.get(signature(`${kind}0`));
  return ['A2B', 'D2B'].reduce((proof, kind) => {
    const data = table(kind);
    return (data && proof.withTag(signature(`${kind}1`), data)) ?? proof;
  }, profile);
}

/** One VM's instance of the library, and what is linked in it. */
class Linked {
  readonly library: LittleCms;
  /** Two buffers, between which the pixels go back and forth. */
  private readonly buffers: number[];
  /** The steps of each transform, the one that was last used last. */
  private readonly steps = new Map<string, number[]>();

  constructor(library: LittleCms) {
    this.library = library;
    this.buffers = [0, 1].map(() => library.exports.malloc(MOST_PIXELS * LARGEST_PIXEL));
  }

  stepsOf(transform: Transform): number[] | undefined {
    const steps = this.steps.get(transform.key) ?? this.link(transform);
    if (!steps) return undefined;
    this.steps.delete(transform.key);
    this.steps.set(transform.key, steps);
    if (this.steps.size > MOST_LINKED) {
      const [[oldest, itsSteps]] = this.steps;
      this.steps.delete(oldest);
      for (const step of itsSteps) this.library.exports.cmsDeleteTransform(step);
    }
    return steps;
  }

  convert(transform: Transform, from: Uint8Array, to: Uint8Array): boolean {
    const steps = this.stepsOf(transform);
    if (!steps) return false;
    const { bytes, exports } = this.library;
    let [input, output] = this.buffers;
    bytes.set(from, input);
    for (const step of steps) {
      // An extra sample that is not copied stays as it is.
      if (step === steps.at(-1) && extrasOf(transform.output) > 0) bytes.set(to, output);
      exports.cmsDoTransform(step, input, output, from.length / pixelBytes(transform.input));
      [input, output] = [output, input];
    }
    to.set(bytes.subarray(input, input + to.length));
    return true;
  }

  /** The build exports no transform of many profiles. Three are a soft proof, and more are linked in pairs. */
  private link(transform: Transform): number[] | undefined {
    const { profiles, intent, input, output } = transform;
    const { exports } = this.library;
    const flags = extrasOf(input) > 0 && extrasOf(output) > 0 ? COPY_ALPHA : 0;
    const isProof = profiles.length === 3 && !profiles[1].isAbstract;
    const handles = profiles.map((it, index) => this.library.open(isProof && index === 1 ? asProof(it, intent) : it));
    const steps: number[] = [];
    if (handles.includes(0) || Math.max(pixelBytes(input), pixelBytes(output)) > LARGEST_PIXEL) {
      steps.push(0);
    } else if (isProof) {
      const [from, proof, to] = handles;
      steps.push(
        exports.cmsCreateProofingTransform(from, input, to, output, proof, intent, intent, flags | SOFT_PROOFING),
      );
    } else {
      let [from, format] = [handles[0], input];
      for (let index = 1; index < profiles.length - 1; index++) {
        const { isAbstract, connectsByLab } = profiles[index];
        const between = exports.cmsFormatterForColorspaceOfProfile(handles[index], 2, 0) & LAYOUT;
        const next = between | (flags ? ONE_EXTRA : 0);
        steps.push(exports.cmsCreateTransform(from, format, handles[index], next, intent, flags));
        [from, format] = [handles[index], next];
        // An abstract profile has its effect once, and leaves the colours in the connection space.
        if (isAbstract)
          handles.push((from = connectsByLab ? exports.cmsCreateLab4Profile(0) : exports.cmsCreateXYZProfile()));
      }
      const to = profiles.length > 1 ? handles[profiles.length - 1] : 0;
      steps.push(exports.cmsCreateTransform(from, format, to, output, intent, flags));
    }
    for (const handle of handles) if (handle !== 0) exports.cmsCloseProfile(handle);
    if (!steps.includes(0)) return steps;
    for (const step of steps) if (step !== 0) exports.cmsDeleteTransform(step);
    return undefined;
  }
}

/** Each method gives false where a profile is at fault. Get it with `vm.state`. */
export class Transforms {
  private readonly vm: Runtime;
  private linked: Linked | undefined;

  constructor(vm: Runtime) {
    this.vm = vm;
  }

  canReadTag(profile: Profile, name: number): boolean {
    return this.attempt(({ library }) => {
      const handle = library.open(profile);
      if (handle === 0) return false;
      const tag = library.exports.cmsReadTag(handle, name);
      library.exports.cmsCloseProfile(handle);
      return tag !== 0;
    });
  }

  link(transform: Transform): boolean {
    return this.attempt((linked) => linked.stepsOf(transform) !== undefined);
  }

  /** Up to {@link MOST_PIXELS}. */
  convert(transform: Transform, from: Uint8Array, to: Uint8Array): boolean {
    return this.attempt((linked) => linked.convert(transform, from, to));
  }

  private attempt(use: (linked: Linked) => boolean): boolean {
    compiled ??= new WebAssembly.Module(assetsOf(this.vm).read('lcms.wasm') as Uint8Array<ArrayBuffer>);
    this.linked ??= new Linked(new LittleCms(compiled, this.vm.provided(Host).memoryQuota));
    try {
      return use(this.linked);
    } catch (error) {
      this.linked.library.dispose();
      this.linked = undefined;
      if (isTrap(error)) return false;
      throw error;
    }
  }
}
