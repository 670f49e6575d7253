/**
 * The `image.json` of a class library that is packed for download. Beside it, `home/` has the files that the JDK ships with,
 * but for `lib/modules`, which is cut into parts that are each compressed with gzip.
 */
export interface PackedJdk {
  format: 1;
  /** Of all that is unpacked. */
  sha256: string;
  feature: number;
  runtimeVersion: string;
  /** Of `lib/modules`. */
  size: number;
  /** What each part but the last inflates to. */
  partSize: number;
  /** The compressed size of each part. Part `n` is the file `modules/n.bin`. */
  parts: number[];
  /** The size of each file in `home/`. */
  files: Record<string, number>;
}

/** The path of a part. Not `.gz`: some servers declare such a file to be encoded, and the browser then inflates it. */
export function partFile(index: number): string {
  return `modules/${index}.bin`;
}
