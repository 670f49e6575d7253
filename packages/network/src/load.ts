// The bundles of `tazza` put another file in place of this one, to keep the rest apart.
export function loadNetwork(): Promise<typeof import('./page-network.ts')> {
  return import('./page-network.ts');
}
