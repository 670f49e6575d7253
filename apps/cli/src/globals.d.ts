/** A hash of the bundled code, defined by the build. It keys every cache. */
declare const TAZZA_BUILD_ID: string;

// `build-desktop.js` makes these two.
declare module 'tazza:shared' {
  /** What `@tazza/desktop` imports from the other packages, by package and name. */
  export default function shared(): object;
}
declare module 'tazza:desktop' {
  export default function run(shared: object): unknown;
}
