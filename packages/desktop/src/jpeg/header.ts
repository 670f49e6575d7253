// What an image's header says of its colours.
import type { Datastream } from './datastream.ts';
import { type Frame, JpegError, Space } from './format.ts';

const hasIds = ({ components }: Frame, ...ids: number[]): boolean => components.every(({ id }, at) => id === ids[at]);

/** The space that the samples are in, as libjpeg guesses it. */
export function codedSpace({ hasJfif, adobeTransform }: Datastream, frame: Frame): number {
  switch (frame.components.length) {
    case 1:
      return Space.Grey;
    case 3:
      if (hasJfif) return Space.YCbCr;
      return (adobeTransform === undefined ? hasIds(frame, 82, 71, 66) : adobeTransform === 0)
        ? Space.Rgb
        : Space.YCbCr;
    case 4:
      return adobeTransform ? Space.Ycck : Space.Cmyk;
    default:
      return Space.Unknown;
  }
}

/** The same for Image I/O, which takes subsampling as a sign of chroma and trusts no unknown transform. */
export function codedSpaceForImageIo(stream: Datastream, frame: Frame): number {
  const { hasJfif, adobeTransform } = stream;
  const space = codedSpace(stream, frame);
  const [first, ...others] = frame.components.slice(0, 3);
  if (space === Space.YCbCr) {
    if (adobeTransform !== undefined) return adobeTransform === 1 ? space : Space.Unknown;
    const isFull = others.every((it) => it.horizontal === first.horizontal && it.vertical === first.vertical);
    return !hasJfif && !hasIds(frame, 1, 2, 3) && isFull ? Space.Rgb : space;
  }
  if (space === Space.Ycck) return adobeTransform === 2 ? space : Space.Unknown;
  const exceed = (factor: 'horizontal' | 'vertical'): boolean => others.every((it) => it[factor] > first[factor]);
  return space === Space.Cmyk && (exceed('horizontal') || exceed('vertical')) ? Space.Ycck : space;
}

/** What samples are converted to, unless the caller chooses. */
export function usualSpace(coded: number): number {
  return coded === Space.YCbCr ? Space.Rgb : coded === Space.Ycck ? Space.Cmyk : coded;
}

/** Joins the parts of an embedded profile: ICC.1, annex B.4. Some writers count them from 0. */
export function embeddedProfile({ profileParts }: Datastream): Uint8Array | undefined {
  const invalid = (why: string): JpegError => new JpegError(`Invalid icc profile: ${why}`);
  const parts = new Map<number, Uint8Array>();
  let count = 0;
  for (const part of profileParts) {
    count ||= part[1];
    if (part[1] !== count) throw invalid('inconsistent num_markers fields');
    if (part[0] > count) throw invalid('bad sequence number');
    if (parts.has(part[0])) throw invalid('duplicate sequence numbers');
    parts.set(part[0], part.subarray(2));
  }
  if (count === 0) return undefined;
  if (count !== parts.size) throw invalid('invalid number of icc markers');
  const profile = new Uint8Array([...parts.values()].reduce((sum, { length }) => sum + length, 0));
  for (let index = 0, at = 0; index < count; index++) {
    const part = parts.get(parts.has(0) ? index : index + 1);
    if (!part) throw invalid('missing sequence number');
    profile.set(part, at);
    at += part.length;
  }
  if (profile.length === 0) throw invalid('found only empty markers');
  return profile;
}
