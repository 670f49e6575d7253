import * as api from '@tazza/heap-gc';

const IMPORT = /(['"])@tazza\/heap-gc\1/g;

function urlOf(source: string): string {
  return URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
}

/** A worker has no import map, so the module's one import is pointed at a module that hands on the VM's own. */
export async function loadOwnCollector(path: string, source: string): Promise<api.CollectorDefinition> {
  const names = Object.keys(api).join();
  const standIn = urlOf(`export let ${names}; export default (api) => { ({ ${names} } = api); };`);
  (await import(/* @vite-ignore */ standIn)).default(api);
  let module;
  try {
    module = await import(/* @vite-ignore */ urlOf(source.replace(IMPORT, `'${standIn}'`)));
  } catch (error) {
    const reason = String(error instanceof Error ? error.message : error).replaceAll(standIn, '@tazza/heap-gc');
    throw new api.CollectorError(`collector ${path} failed to load: ${reason}`);
  }
  return api.checkCollector(module.default, path);
}
