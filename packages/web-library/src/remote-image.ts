import { partFile } from '@tazza/jdk-shim';
import type { RandomAccessFile } from '@tazza/loader';
import { type Bundle, desktopPieces, type Manifest, type Piece } from './manifest.ts';

/** A range of the image, and where a piece has it. */
interface Extent {
  readonly position: number;
  readonly end: number;
  readonly piece: Piece;
  readonly offset: number;
}

export function partOf({ parts }: Manifest, index: number): Piece {
  return { file: partFile(index), size: parts[index], isPacked: true };
}

/** In order. No two overlap. */
function extentsOf(bundles: readonly Bundle[]): Extent[] {
  const extents: Extent[] = [];
  for (const piece of bundles) {
    for (let i = 0, offset = 0; i < piece.ranges.length; offset += piece.ranges[i + 1], i += 2) {
      extents.push({ position: piece.ranges[i], end: piece.ranges[i] + piece.ranges[i + 1], piece, offset });
    }
  }
  return extents.sort((a, b) => a.position - b.position);
}

/** The first that ends after a position. */
function nextOf(extents: readonly Extent[], at: number): Extent | undefined {
  let [low, high] = [0, extents.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (extents[middle].end <= at) low = middle + 1;
    else high = middle;
  }
  return extents.at(low);
}

function extentIn(extents: readonly Extent[], at: number): Extent | undefined {
  const next = nextOf(extents, at);
  return next && next.position <= at ? next : undefined;
}

/** A JDK's `lib/modules`, read from a bundle where one has the bytes, and else from the part that does. */
export class RemoteImage implements RandomAccessFile {
  readonly size: number;
  private readonly manifest: Manifest;
  private readonly bytesOf: (piece: Piece) => Uint8Array;
  private readonly bundled: Extent[];
  private desktop: Extent[] | undefined;

  constructor(manifest: Manifest, bytesOf: (piece: Piece) => Uint8Array) {
    this.size = manifest.size;
    this.manifest = manifest;
    this.bytesOf = bytesOf;
    this.bundled = extentsOf(manifest.bundles ?? []);
  }

  read(position: number, length: number): Uint8Array {
    const end = Math.min(position + length, this.size);
    let joined: Uint8Array | undefined;
    for (let at = position; at < end;) {
      const extent = this.extentAt(at);
      const start = extent.offset + at - extent.position;
      const bytes = this.bytesOf(extent.piece).subarray(start, start + Math.min(extent.end, end) - at);
      if (bytes.length === end - position) return bytes;
      (joined ??= new Uint8Array(end - position)).set(bytes, at - position);
      at = extent.end;
    }
    return joined ?? new Uint8Array();
  }

  close(): void {}

  /** From now on the desktop's bundles go before the others. */
  expectDesktop(): void {
    if (this.desktop || !this.manifest.desktop) return;
    const [table, ...pieces] = desktopPieces(this.manifest);
    const ranges = JSON.parse(new TextDecoder().decode(this.bytesOf(table))) as number[][];
    this.desktop = extentsOf(pieces.map((piece, index) => ({ ...piece, ranges: ranges[index] })));
  }

  private desktopExtentAt(at: number): Extent | undefined {
    const span = this.manifest.desktop?.span;
    // Other bundles have what any program reads of that module.
    if (span && at >= span[0] && at < span[1] && !extentIn(this.bundled, at)) this.expectDesktop();
    return this.desktop && extentIn(this.desktop, at);
  }

  private extentAt(at: number): Extent {
    const next = this.desktopExtentAt(at) ?? nextOf(this.bundled, at);
    if (next && next.position <= at) return next;
    const { partSize } = this.manifest;
    const index = Math.floor(at / partSize);
    const end = Math.min((index + 1) * partSize, next?.position ?? Infinity);
    return { position: index * partSize, end, piece: partOf(this.manifest, index), offset: 0 };
  }
}
