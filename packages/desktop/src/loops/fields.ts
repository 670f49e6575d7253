import type { Runtime } from '@tazza/runtime';

/** Where a class of the JDK keeps some fields. Looking each up by name would cost more than most drawing does. */
export function offsetsOf<Name extends string>(vm: Runtime, className: string, ...names: Name[]): Record<Name, number> {
  const type = vm.classes.boot(className);
  return Object.fromEntries(names.map((name) => [name, vm.objects.fieldOf(type, name).offset])) as Record<Name, number>;
}

/** The fields that most primitives read. Get them with `vm.state`. */
export class Fields {
  readonly graphics: Record<'pixel' | 'eargb' | 'clipRegion' | 'composite', number>;
  readonly region: Record<'lox' | 'loy' | 'hix' | 'hiy' | 'endIndex' | 'bands', number>;
  readonly alphaComposite: Record<'rule' | 'extraAlpha', number>;
  readonly primitive: number;
  readonly surface: Record<'pData' | 'disposerReferent', number>;

  constructor(vm: Runtime) {
    this.graphics = offsetsOf(vm, 'sun/java2d/SunGraphics2D', 'pixel', 'eargb', 'clipRegion', 'composite');
    this.region = offsetsOf(vm, 'sun/java2d/pipe/Region', 'lox', 'loy', 'hix', 'hiy', 'endIndex', 'bands');
    this.alphaComposite = offsetsOf(vm, 'java/awt/AlphaComposite', 'rule', 'extraAlpha');
    this.primitive = offsetsOf(vm, 'sun/java2d/loops/GraphicsPrimitive', 'pNativePrim').pNativePrim;
    this.surface = offsetsOf(vm, 'sun/java2d/SurfaceData', 'pData', 'disposerReferent');
  }
}
