/** A hash of the bundled code, defined by the build. It keys every cache. */
declare const TAZZA_BUILD_ID: string;
