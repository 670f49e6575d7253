// A VM may run anybody's code, so the display acts only on messages that have their shape.
import type { Picture, ToDisplay } from './protocol.ts';

type Test = (value: unknown) => boolean;

/** Along each side of an image. */
const MOST_PIXELS = 8192;

const integer: Test = Number.isInteger;
const integers: Test = (value) => Array.isArray(value) && value.every(integer);
const side: Test = (value) => integer(value) && (value as number) > 0 && (value as number) <= MOST_PIXELS;
const text: Test = (value) => typeof value === 'string';
const flag: Test = (value) => typeof value === 'boolean';
const bytes: Test = (value) => value instanceof Uint8Array;
const oneOf =
  (...words: unknown[]): Test =>
  (value) =>
    words.includes(value);

const PLACE = { x: integer, y: integer };
const PICTURE = { width: side, height: side, data: bytes };

const SHAPES: { [Message in ToDisplay as Message['type']]: Record<Exclude<keyof Message, 'type'>, Test> } = {
  hello: {},
  window: {
    ...PLACE,
    id: integer,
    width: integer,
    height: integer,
    minWidth: integer,
    minHeight: integer,
    title: text,
    kind: oneOf('frame', 'dialog', 'plain'),
    state: oneOf('normal', 'maximized', 'minimized'),
    isResizable: flag,
    isBlocked: flag,
    opacity: integer,
    shape: integers,
    files: oneOf('none', 'open', 'save'),
  },
  stack: { ids: integers, active: integer },
  pixels: { ...PLACE, ...PICTURE, id: integer, imageWidth: side, imageHeight: side, scale: side },
  frame: {},
  icon: { ...PICTURE, id: integer },
  cursor: { name: (value) => text(value) && /^[a-z-]+$/.test(value as string) },
  'drawn cursor': { ...PLACE, ...PICTURE },
  caret: { ...PLACE, isInText: flag, height: integer },
  copy: { text },
  download: { name: text, data: bytes },
  end: {},
};

export function isForDisplay(value: unknown): value is ToDisplay {
  const message = Object(value) as Record<string, unknown>;
  if (!text(message.type) || !Object.hasOwn(SHAPES, message.type as string)) return false;
  const shape: Record<string, Test> = SHAPES[message.type as ToDisplay['type']];
  if (!Object.entries(shape).every(([name, test]) => test(message[name]))) return false;
  const { width, height, data } = value as Picture;
  return !(shape.data && shape.width) || data.length === width * height * 4;
}
