import id from 'tazza:desktop/id';

/** The script's name among the assets. Only a library of this very build has it. */
export const SCRIPT_ASSET: string = `desktop-${id}.mjs`;
