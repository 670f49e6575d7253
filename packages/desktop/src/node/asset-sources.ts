/** By the name of each asset, the file of a dependency that it is. A name has no slash. */
export const ASSET_SOURCES: Readonly<Record<string, string>> = {};
