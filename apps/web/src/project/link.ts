// A link has the whole project in its fragment, which a browser sends to no server: `#v2=` and the compressed JSON.
import { gunzipSync, gzipSync, strFromU8, strToU8 } from 'fflate';
import { bytesOf, formatSize } from './contents.ts';
import { FORMAT_VERSION, read, write } from './format.ts';
import { newProject, type Project } from './project.ts';
import { Refusal } from './refusal.ts';

const LONGEST_FRAGMENT = 2 ** 18;
const LARGEST_JSON = 4 * 2 ** 20;
const FRAGMENT = /^#v(\d+)=(.*)$/s;

function toBase64(bytes: Uint8Array): string {
  return btoa(strFromU8(bytes, true)).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

function fromBase64(text: string): Uint8Array {
  return strToU8(atob(text.replaceAll('-', '+').replaceAll('_', '/')), true);
}

export function fragmentOf(project: Project): string {
  const refuse = (): never => {
    const limit = formatSize(LONGEST_FRAGMENT);
    throw new Refusal(`This project is too large for a link, which holds ${limit}. Download it instead.`);
  };
  if (Object.values(project.files).reduce((sum, { length }) => sum + length, 0) > LARGEST_JSON) refuse();
  const written = write(project, (contents) => (typeof contents === 'string' ? undefined : toBase64(contents)));
  const json = bytesOf(JSON.stringify(written));
  const text = toBase64(gzipSync(json, { level: 9, mtime: 0 }));
  return json.length > LARGEST_JSON || text.length > LONGEST_FRAGMENT ? refuse() : `#v${FORMAT_VERSION}=${text}`;
}

/** Undefined if the fragment is not meant to be a project. */
export function projectIn(fragment: string): Project | undefined {
  const [, version, text] = FRAGMENT.exec(fragment) ?? [];
  if (version === undefined) return undefined;
  if (Number(version) > FORMAT_VERSION) throw new Refusal('This link is from a newer version of this site.');
  try {
    if (text.length > LONGEST_FRAGMENT) throw new RangeError();
    const json = gunzipSync(fromBase64(text), { out: new Uint8Array(LARGEST_JSON) });
    return { ...newProject('', {}), ...read('This link', JSON.parse(strFromU8(json)), fromBase64) };
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal('This link is damaged. It may have been cut short.');
  }
}
