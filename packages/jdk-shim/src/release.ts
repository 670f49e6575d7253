import type { ObjectReference } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';
import type { RecorderTraits, Release } from '@tazza/natives';
import type { Runtime } from '@tazza/runtime';
import { expectArgument } from './arguments.ts';

/** JVMS 4.1: release 1 had version 45. */
const VERSION_OFFSET = 44;

/** The newest major version of class files that a release accepts. */
export function maxMajorVersionOf(jdk: { readonly feature: number }): number {
  expectArgument(Number.isInteger(jdk?.feature), 'a JDK, or an object such as { feature: 25 }', jdk);
  return jdk.feature + VERSION_OFFSET;
}

/** Answers the questions of `@tazza/natives` from the classes themselves. */
export class OpenJdkRelease implements Release {
  private readonly vm: Pick<Runtime, 'classes' | 'objects' | 'strings' | 'construct'>;
  private knownClassFrames: boolean | undefined;
  private knownBirthTime: Release['birthTime'] | undefined;

  constructor(vm: OpenJdkRelease['vm']) {
    this.vm = vm;
  }

  get hasVirtualThreads(): boolean {
    return this.vm.classes.boot('java/lang/Thread').declaredMethod('isVirtual') !== undefined;
  }

  /** The commands came with this method. */
  get describesVirtualThreads(): boolean {
    const access = this.vm.classes.boot('jdk/internal/access/JavaLangAccess');
    return access.declaredMethod('virtualThreadDefaultScheduler') !== undefined;
  }

  get hasClassFrames(): boolean {
    return (this.knownClassFrames ??=
      this.vm.classes.boot('java/lang/StackFrameInfo').superclass?.name === 'java/lang/ClassFrameInfo');
  }

  get birthTime(): Release['birthTime'] {
    if (this.knownBirthTime) return this.knownBirthTime;
    const type = this.vm.classes.boot('sun/nio/fs/UnixFileAttributes');
    return (this.knownBirthTime = {
      hasNanoseconds: type.fieldNamed('st_birthtime_nsec') !== undefined,
      hasFlag: type.fieldNamed('birthtime_available') !== undefined,
    });
  }

  get shapesThroughLinker(): boolean {
    return this.vm.classes.boot('sun/font/SunLayoutEngine').fieldNamed('useFFM') !== undefined;
  }

  get hasRawGlyphs(): boolean {
    return this.vm.classes.boot('sun/font/Font2D').declaredMethod('charToGlyphRaw') !== undefined;
  }

  get recorder(): RecorderTraits {
    const [feature] = this.version;
    return {
      hasEventHandlers: feature < 19,
      hasViews: feature >= 21,
      hasInternalTypes: feature >= 19,
      hasLevels: feature >= 22,
      pinsWriters: feature >= 24,
      helpMethod: feature >= 23 ? 'getHelp' : 'printHelp',
    };
  }

  private get version(): number[] {
    const { classes, objects, strings } = this.vm;
    const version = objects.getStaticReference(classes.boot('java/lang/VersionProps'), 'VERSION_NUMBER');
    return strings.read(version).split('.').map(Number);
  }

  newDirectBuffer(address: bigint, capacity: number): Task<ObjectReference> {
    const type = this.vm.classes.boot('java/nio/DirectByteBuffer');
    const descriptor = type.declaredMethod('<init>', '(JJ)V') ? '(JJ)V' : '(JI)V';
    return this.vm.construct(type, descriptor, address, capacity);
  }

  capabilityBit(name: string): number {
    const type = this.vm.classes.boot('sun/nio/fs/UnixNativeDispatcher');
    return type.fieldNamed(`SUPPORTS_${name}`) ? Number(this.vm.objects.getStatic(type, `SUPPORTS_${name}`)) : 0;
  }

  /** 17.0.15 has the older wording; 21.0.10 and 25 have the newer. */
  spawnFailure(errno: number, reason: string): string {
    const [feature, , update = 0] = this.version;
    const isRecent = feature > 21 || (feature === 21 && update >= 10);
    return isRecent ? `Exec failed, error: ${errno} (${reason}) ` : `error=${errno}, ${reason}`;
  }
}
