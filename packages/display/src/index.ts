export { createDisplay, type DisplayOptions, showWindows } from './display.ts';
export type {
  Bounds,
  Command,
  DisplayPort,
  FromDisplay,
  Picture,
  Pixels,
  Screen,
  ToDisplay,
  WindowState,
} from './protocol.ts';
export { Modifier } from './protocol.ts';
