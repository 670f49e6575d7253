const KEY = 'tazza-theme-1';

/** Storage may be switched off, and then the choice lasts as long as the page. */
function withStorage(use: (storage: Storage) => void): void {
  try {
    use(localStorage);
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
  }
}

export function restoreTheme(): void {
  withStorage((storage) => (document.documentElement.dataset.theme = storage.getItem(KEY) ?? 'system'));
}

/** Going back to the system's theme also goes back to following it. */
export function switchTheme(): void {
  const { dataset } = document.documentElement;
  const other = matchMedia('(prefers-color-scheme: dark)').matches ? 'light' : 'dark';
  const theme = (dataset.theme = dataset.theme === other ? 'system' : other);
  withStorage((storage) => storage.setItem(KEY, theme));
}
