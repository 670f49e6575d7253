/** Text can be edited. */
export type Contents = string | Uint8Array;

/** Sizes are in bytes. */
export interface Settings {
  /** The name of a built-in collector, or the path of a `.js` file of the project. */
  readonly collector: string;
  readonly heapSize: number;
  readonly stackSize: number;
  readonly jit: boolean;
  /** The program's arguments, as one would type them. */
  readonly args: string;
}

export interface Project {
  readonly id: string;
  readonly name: string;
  readonly files: Readonly<Record<string, Contents>>;
  /** The source, jar or class file that Run starts. */
  readonly main: string | undefined;
  readonly settings: Settings;
}

export const DEFAULT_SETTINGS: Settings = {
  collector: 'serial',
  heapSize: 256 * 2 ** 20,
  stackSize: 2 ** 20,
  jit: true,
  args: '',
};

export function newProject(name: string, files: Project['files'], settings?: Partial<Settings>): Project {
  const id = crypto.getRandomValues(new Uint32Array(2)).join('-');
  return { id, name, files, main: undefined, settings: { ...DEFAULT_SETTINGS, ...settings } };
}
