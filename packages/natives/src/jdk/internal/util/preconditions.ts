import { libraryClass } from '@tazza/runtime';
import { specialized } from '@tazza/semantics';
import { Op } from '@tazza/wasm';

export const preconditionsMethods = libraryClass('jdk/internal/util/Preconditions', {
  'static checkIndex(IILjava/util/function/BiFunction;)I': {
    reason: "a compiler can hoist or drop a check that has the form of an array's",
    intrinsic: specialized((site, index, length) => {
      site.assume(site.not(site.operation(Op.I32LtS, length, site.int(0))));
      site.assume(site.operation(Op.I32LtU, index, length));
      return index;
    }),
  },
});
