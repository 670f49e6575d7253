import { zipSync } from 'fflate';
import { bytesOf } from '../project/contents.ts';
import { write } from '../project/format.ts';
import type { Project } from '../project/project.ts';

/** In a zip of the site's own: all of the project but its files and folders. */
export const DESCRIPTION = '.tazza-project.json';

export function zipOf(project: Project): Uint8Array {
  const description = JSON.stringify(
    write({ ...project, files: {}, folders: [] }, () => undefined),
    null,
    2,
  );
  const entries = [
    ...project.folders.map((path) => [`${path}/`, '']),
    ...Object.entries(project.files),
    [DESCRIPTION, description],
  ];
  return zipSync(Object.fromEntries(entries.map(([path, contents]) => [path, bytesOf(contents)])), { level: 0 });
}
