// What counts as a difference between two verdicts, and the ones that README.md explains.
import { classfile } from './packages.js';

/** The verifier's errors about a method, which may be worded differently. */
const ABOUT_METHOD = /^\(class: | in method '|^StackMapTable |\nException Details:/;
const CHANGED_IN_25 = /wrong attribute size|^Method "<(cl)?init>" in class .* has illegal signature/;

/** Undefined if the verdicts agree. */
export function differenceOf(ours, theirs) {
  if (ours.error === 'crash') return 'crash';
  if (!ours.error !== !theirs.error) return ours.error ? 'only Tazza refuses' : 'only HotSpot refuses';
  if (ours.error !== theirs.error) return 'another error';
  if (!ours.error) return ours.loaded.toSorted().join() === theirs.loaded.toSorted().join() ? undefined : 'other loads';
  if (ours.error !== 'ClassFormatError' && ours.error !== 'UnsupportedClassVersionError') return undefined;
  if (ours.message === theirs.message) return undefined;
  return ABOUT_METHOD.test(ours.message) && ABOUT_METHOD.test(theirs.message) ? undefined : 'another message';
}

/** The name under which README.md explains a difference, if it does. `judge` is Tazza's. */
export function explain({ kind, ours, theirs, bytes }, judge, jdk) {
  if (kind === 'crash') return undefined;
  if (jdk.feature < 25 && CHANGED_IN_25.test(theirs.message ?? '')) return 'Older JDKs';
  if (jdk.feature < 21 && /^Illegal class name ".*\/"/.test(ours.message ?? '')) return 'Older JDKs';
  if (kind === 'only HotSpot refuses') {
    if (theirs.message.startsWith('Illegal class file encountered')) return 'Dead subroutines';
    if (theirs.message.includes(' does not export ')) return 'Modules';
  } else if (kind === 'only Tazza refuses') {
    if (/^\(class: .*putfield\n.*Type uninitializedThis/s.test(ours.message)) return 'Uninitialized this in a field';
  } else if (kind === 'another message') {
    const isCut = ours.message === 'Truncated class file' && Buffer.from(bytes).includes('MethodParameters');
    if (isCut) return 'Truncated MethodParameters';
  } else if (kind === 'other loads') {
    const isInferred = classfile.u2(bytes, 6) <= classfile.MajorVersion.Java6;
    const isKnown = (name) => ours.loaded.includes(name) || ours.superclasses.includes(name);
    const isSubset = ours.loaded.every((name) => theirs.loaded.includes(name));
    if (isInferred && isSubset && theirs.loaded.every(isKnown)) return 'Superclasses by name';
  } else if (kind === 'another error') {
    if (ours.message.startsWith('Bad instruction\n') && ABOUT_METHOD.test(theirs.message)) return 'Internal opcodes';
    const isAboutInterface = /^(ClassCircularity|NoClassDefFound|IncompatibleClassChange)Error$/.test(theirs.error);
    const isOfFormat = ours.error === 'ClassFormatError' && !ABOUT_METHOD.test(ours.message);
    if (isOfFormat && isAboutInterface && !theirs.message.includes('ACC_MODULE')) return 'Interfaces first';
  }
  const isLinkError = ours.error === 'NoClassDefFoundError' || ABOUT_METHOD.test(ours.message ?? '');
  if (isLinkError && rotations(bytes).some((rotated) => judge(rotated).error === theirs.error)) return 'Method order';
  return undefined;
}

/** The class with each of its other methods in front. */
function rotations(bytes) {
  const { methods, attributesOffset: end } = classfile.parseClass(bytes);
  const [start, ...cuts] = methods.map(({ attributesOffset }) => attributesOffset - 6);
  return cuts.map((cut) => {
    const parts = [bytes.subarray(0, start), bytes.subarray(cut, end), bytes.subarray(start, cut), bytes.subarray(end)];
    return Buffer.concat(parts);
  });
}
