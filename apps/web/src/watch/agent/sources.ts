export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** The project's file for a source such as `shop/Cart.java`. javac does not insist that folders match packages. */
export function findSource(paths: readonly string[], sourcePath: string | undefined): string | undefined {
  if (sourcePath === undefined) return undefined;
  return (
    paths.find((path) => path === sourcePath) ??
    paths.find((path) => path.endsWith(`/${sourcePath}`)) ??
    paths.find((path) => baseName(path) === baseName(sourcePath))
  );
}
