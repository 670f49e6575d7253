// What a VM and a display say to each other. Places and sizes are in CSS pixels, from the display's top left corner.

/** One end of a channel, such as a `MessagePort`. */
export interface DisplayPort {
  postMessage(message: unknown, transfer: ArrayBuffer[]): void;
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- each host has a MessageEvent of its own
  onmessage: ((event: any) => void) | null;
}

export interface Bounds {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** Its bounds include its frame. */
export interface WindowState extends Bounds {
  id: number;
  minWidth: number;
  minHeight: number;
  title: string;
  kind: 'frame' | 'dialog' | 'plain';
  state: 'normal' | 'maximized' | 'minimized';
  isResizable: boolean;
  /** By a modal dialog. */
  isBlocked: boolean;
  /** In percent. */
  opacity: number;
  /** The left, top, right and bottom of each rectangle of it, or none if it is whole. */
  shape: number[];
  /** What its file chooser is for. */
  files: 'none' | 'open' | 'save';
}

/** Red, green, blue and alpha, row by row. */
export interface Picture {
  width: number;
  height: number;
  data: Uint8Array;
}

/** A part of a window's image. Here all is in the image's pixels, of which `scale` make a CSS pixel. */
export interface Pixels extends Picture {
  id: number;
  x: number;
  y: number;
  imageWidth: number;
  imageHeight: number;
  scale: number;
}

export type ToDisplay =
  // Asks for `open`.
  | { type: 'hello' }
  | ({ type: 'window' } & WindowState)
  // The windows that show, from the back to the front. The rest are gone.
  | { type: 'stack'; ids: number[]; active: number }
  | ({ type: 'pixels' } & Pixels)
  // Follows some pixels, and asks for `shown`.
  | { type: 'frame' }
  | ({ type: 'icon'; id: number } & Picture)
  | { type: 'cursor'; name: string }
  | ({ type: 'drawn cursor'; x: number; y: number } & Picture)
  | { type: 'caret'; isInText: boolean; x: number; y: number; height: number }
  // Empty if what was copied is no text.
  | { type: 'copy'; text: string }
  | { type: 'download'; name: string; data: Uint8Array }
  | { type: 'end' };

export const Modifier = { Shift: 1, Control: 2, Alt: 4, Meta: 8, CapsLock: 16, NumLock: 32 } as const;

export type Command = 'activate' | 'close' | 'maximize' | 'minimize' | 'restore' | 'download';

export interface Screen {
  width: number;
  height: number;
  /** A whole number. */
  scale: number;
}

export type FromDisplay =
  // The display has no windows yet, and wants all of them.
  | ({ type: 'open'; titleHeight: number; border: number } & Screen)
  | ({ type: 'screen' } & Screen)
  | { type: 'shown' }
  // The buttons that are now down, as in a `PointerEvent`.
  | { type: 'pointer'; x: number; y: number; buttons: number; modifiers: number; isTouch: boolean }
  | { type: 'leave' }
  // In notches, or fractions of one.
  | { type: 'wheel'; x: number; y: number; across: number; down: number; modifiers: number }
  // As in a `KeyboardEvent`.
  | { type: 'key'; isDown: boolean; key: string; code: string; modifiers: number }
  // Text while it is composed, text that is finished, and what the clipboard has.
  | { type: 'compose' | 'text' | 'paste'; text: string }
  | { type: 'focus'; hasFocus: boolean }
  | ({ type: 'bounds'; id: number } & Bounds)
  | { type: 'command'; id: number; command: Command }
  | { type: 'upload'; id: number; name: string; data: Uint8Array }
  // `left` more files follow.
  | { type: 'drop'; id: number; name: string; data: Uint8Array; left: number; x: number; y: number };

export type Send = (event: FromDisplay) => void;
