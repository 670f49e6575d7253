// The library decodes whole images, into the colours that they ask for. So it is given a stream that asks for what
// Java wants: with the tables of earlier streams, and with a frame and a colour transform of our choosing.
import type { Datastream, Tables } from './datastream.ts';
import {
  type Frame,
  frameSegment,
  JpegError,
  Marker,
  segment,
  Space,
  unitOf,
  UNSUPPORTED_CONVERSION,
} from './format.ts';
import type { Turbo } from './turbo.ts';

const ADOBE = [...new TextEncoder().encode('Adobe'), 0, 100, 0, 0, 0, 0];
const END = [0xff, Marker.EOI];

/** The start of a stream, with these tables. */
function opening(tables: Tables): number[] {
  return [0xff, Marker.SOI, ...[...tables].flatMap(([key, body]) => segment(key >> 8, Array.from(body)))];
}

/** Gives the first warning. */
export function checkHeader(turbo: Turbo, stream: Datastream): string | undefined {
  try {
    return turbo.checkHeader([stream.bytes]);
  } catch (error) {
    if (stream.frame || !(error instanceof JpegError) || !error.message.endsWith('contains no image')) throw error;
    return undefined;
  }
}

export function hasSeveralScans(stream: Datastream, frame: Frame): boolean {
  return frame.isProgressive || stream.componentsInFirstScan < frame.components.length;
}

/** How many samples a pixel gets, and the Adobe transform that leads to them. */
export function conversionOf(frame: Frame, coded: number, wanted: number): { bands: number; transform: number } {
  if (coded === wanted) return { bands: frame.components.length, transform: 0 };
  if (coded === Space.YCbCr && wanted === Space.Grey) return { bands: 1, transform: 1 };
  if ((coded === Space.YCbCr || coded === Space.Grey) && wanted === Space.Rgb) return { bands: 3, transform: 1 };
  if (coded === Space.Ycck && wanted === Space.Cmyk) return { bands: 4, transform: 2 };
  throw new JpegError(UNSUPPORTED_CONVERSION);
}

/** The top rows of an image that has been read to its end. */
export class Decoding {
  /** From one pixel to the next. */
  readonly step: number;
  /** What the library needs at most. */
  readonly bytes: number;
  /** About how many nanoseconds each scan takes. */
  readonly costOfScan: number;
  private readonly stream: Datastream;
  private readonly frame: Frame;
  private readonly isCropped: boolean;
  private readonly header: ArrayLike<number>[];
  private samples: Uint8Array = new Uint8Array();

  constructor(stream: Datastream, tables: Tables, { bands, transform }: ReturnType<typeof conversionOf>, rows: number) {
    const frame = stream.frame as Frame;
    const components = [...frame.components];
    if (components.length > 4) throw new JpegError(UNSUPPORTED_CONVERSION);
    // The library has no pixels of two samples. A third that is in no scan stays blank.
    const id = [0, 1, 2].find((unused) => components.every((it) => it.id !== unused)) as number;
    if (components.length === 2) components.push({ ...components[0], id });
    const unit = unitOf(components);
    const unitRows = 8 * unit.vertical;
    // A block takes at least a bit, so a small file cannot fill a large frame. The rest of it is blank.
    const filled = Math.ceil((8 * stream.bytes.length) / Math.ceil(frame.width / (8 * unit.horizontal))) * unitRows;
    // Upsampling and smoothing look at the next rows.
    const height = Math.min(frame.height, Math.min(rows, filled) + 3 * unitRows);
    this.stream = stream;
    this.frame = { ...frame, components, height };
    this.isCropped = height < frame.height;
    this.step = bands === 2 ? 3 : bands;

    const samples = (frame.width + 32) * (height + 32) * components.length;
    const holdsCoefficients = hasSeveralScans(stream, this.frame);
    this.bytes = 2 * stream.bytes.length + frame.width * height * this.step + (holdsCoefficients ? 2 * samples : 0);
    this.costOfScan = holdsCoefficients ? samples : 4 * samples;

    const segments = stream.bytes.slice(0, stream.scans[0]);
    for (const at of stream.describers) segments[at + 1] = Marker.COM;
    const description = [segment(Marker.APP14, [...ADOBE, transform]), frameSegment(stream.frameMarker, this.frame)];
    this.header = [opening(tables), segments.subarray(2), ...description];
  }

  /** Decodes the first scans, and gives the first warning. The rows are valid until the next use of `turbo`. */
  decode(turbo: Turbo, scans: number): string | undefined {
    const { stream, frame } = this;
    const data = stream.bytes.subarray(stream.scans[0], stream.scans[scans]);
    const { samples, warning } = turbo.decode([...this.header, data, END], frame.width * frame.height, this.step);
    this.samples = samples;
    return this.isCropped && warning?.includes('extraneous bytes') ? undefined : warning;
  }

  row(y: number): Uint8Array {
    const length = this.frame.width * this.step;
    const start = Math.min(y, this.frame.height - 1) * length;
    return this.samples.subarray(start, start + length);
  }
}
