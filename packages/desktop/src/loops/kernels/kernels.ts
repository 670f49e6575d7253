import type { Memory } from '@tazza/heap-gc';
import type { Runtime } from '@tazza/runtime';
import { type Code, ModuleBuilder, Type } from '@tazza/wasm';
import { blitByRule, blitOver, fillByRule, fillInstead, fillOver } from './blending.ts';
import { convert, convertOnBackground, convertOpaque, copy, solid, xorConvert, xorCopy, xorSolid } from './copying.ts';
import type { Format } from './formats.ts';
import { type Recipe, RECTANGLE_PARAMETERS, type RectangleKernel, writeCopy, writeRectangle } from './rectangle.ts';
import { type EdgeFinder, type Sampler, type Taps, writeEdgeFinder, writeSampler } from './sampling.ts';
import { newScratch } from './scratch.ts';
import { grayText, lcdText } from './text.ts';

const SHADERS = {
  ...{ copy, convert, convertOpaque, convertOnBackground, solid, xorSolid, xorCopy, xorConvert },
  ...{ fillByRule, fillOver, fillInstead, blitByRule, blitOver, grayText, lcdText },
};

export type ShaderName = keyof typeof SHADERS;

/** One VM's loops over pixels. Each is generated when it is first needed. Get them with `vm.state`. */
export class Kernels {
  readonly scratch: number;
  private readonly memory: Memory;
  private readonly known = new Map<string, unknown>();

  constructor(vm: Runtime) {
    this.memory = vm.memory;
    this.scratch = newScratch(vm);
  }

  rectangle(shader: ShaderName, recipe: Recipe): RectangleKernel {
    const { source, target, isScaled, maskBytes, rule } = recipe;
    const details = [
      source?.name,
      target.name,
      isScaled && 'scaled',
      maskBytes && `mask${maskBytes}`,
      rule && `rule${rule}`,
    ];
    return this.get([shader, ...details.filter(Boolean)].join(' '), RECTANGLE_PARAMETERS, (code) => {
      if (shader === 'copy' && !isScaled) writeCopy(code, target);
      else writeRectangle(code, this.scratch, recipe, SHADERS[shader]);
    });
  }

  sampler(source: Format, taps: Taps): Sampler {
    return this.get(`sample ${source.name} ${taps}x${taps}`, 5, (code) =>
      writeSampler(code, this.scratch, source, taps),
    );
  }

  edgeFinder(): EdgeFinder {
    return this.get('find edge', 6, (code) => writeEdgeFinder(code, this.scratch), Type.I32);
  }

  /** The name shows in profiles. All parameters are `i32`s. */
  get<Kernel>(name: string, parameters: number, write: (code: Code) => void, result?: Type): Kernel {
    if (!this.known.has(name)) {
      const module = new ModuleBuilder();
      module.importMemory('memory', this.memory.shared);
      const kernel = module.addFunction(name, { params: new Array<Type>(parameters).fill(Type.I32), result });
      write(kernel.code);
      module.exportFunction('kernel', kernel);
      const env = { memory: this.memory.wasm };
      this.known.set(name, new WebAssembly.Instance(new WebAssembly.Module(module.encode()), { env }).exports.kernel);
    }
    return this.known.get(name) as Kernel;
  }
}
