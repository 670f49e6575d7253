// Gives `GraphicsPrimitiveMgr` the catalogue. A primitive's `pNativePrim` is its place in that, from 1.
import type { ObjectReference } from '@tazza/heap-gc';
import { langError, type Task } from '@tazza/loader';
import { libraryClass, NOTHING_TO_DO, type Runtime } from '@tazza/runtime';
import { listPrimitives, type Primitive } from './catalogue.ts';
import { RULES } from './kernels/blending.ts';
import { Kernels, type ShaderName } from './kernels/kernels.ts';
import type { RectangleKernel } from './kernels/rectangle.ts';

const LOOPS = 'sun/java2d/loops';
const CONSTRUCTOR = `(JL${LOOPS}/SurfaceType;L${LOOPS}/CompositeType;L${LOOPS}/SurfaceType;)V`;

/** A primitive in one VM. It keeps its kernels at hand. */
export class Loop {
  readonly primitive: Primitive;
  private readonly kernels: Kernels;
  private readonly variants: (RectangleKernel | undefined)[] = [];

  constructor(primitive: Primitive, kernels: Kernels) {
    this.primitive = primitive;
    this.kernels = kernels;
  }

  /** `rule` is 0 unless the primitive serves any. */
  kernel(maskBytes: number, rule: number): RectangleKernel {
    return (this.variants[maskBytes * (RULES.length + 1) + rule] ??= this.generate(
      this.primitive.shader,
      maskBytes,
      rule,
    ));
  }

  /** A kernel for the same formats. */
  generate(shader: ShaderName, maskBytes = 0, rule = 0): RectangleKernel {
    const { className, source, target } = this.primitive;
    return this.kernels.rectangle(shader, { source, target, isScaled: className === 'ScaledBlit', maskBytes, rule });
  }
}

export class Loops {
  readonly all: readonly Loop[];

  constructor(vm: Runtime) {
    this.all = listPrimitives().map((primitive) => new Loop(primitive, vm.state(Kernels)));
  }

  numbered(number: number): Loop {
    if (!this.all[number - 1]) throw langError('InternalError', 'Non-native Primitive invoked natively');
    return this.all[number - 1];
  }
}

function* register(vm: Runtime): Task {
  const { objects, classes } = vm;
  const [surfaceType, compositeType] = ['SurfaceType', 'CompositeType'].map((name) => classes.boot(`${LOOPS}/${name}`));
  yield* vm.initialize(surfaceType);
  yield* vm.initialize(compositeType);
  const { all } = vm.state(Loops);
  const list = vm.handle(objects.newArray(`[L${LOOPS}/GraphicsPrimitive;`, all.length));
  for (const [index, { primitive }] of all.entries()) {
    const { className, source, composite, target } = primitive;
    const made: ObjectReference = yield* vm.construct(
      classes.boot(`${LOOPS}/${className}`),
      CONSTRUCTOR,
      BigInt(index + 1),
      objects.getStaticReference(surfaceType, source?.name ?? 'AnyColor'),
      objects.getStaticReference(compositeType, composite),
      objects.getStaticReference(surfaceType, target.name),
    );
    objects.setElement(list.object, index, made);
  }
  yield* vm.call(vm.method(`${LOOPS}/GraphicsPrimitiveMgr`, 'register'), list.object);
}

export const primitiveMethods = libraryClass(`${LOOPS}/GraphicsPrimitiveMgr`, {
  'static initIDs(Ljava/lang/Class;Ljava/lang/Class;Ljava/lang/Class;Ljava/lang/Class;Ljava/lang/Class;Ljava/lang/Class;Ljava/lang/Class;Ljava/lang/Class;Ljava/lang/Class;Ljava/lang/Class;Ljava/lang/Class;)V':
    NOTHING_TO_DO,
  'static registerNativeLoops()V': { callsJava: register },
});
