import { withStorage } from '../storage.ts';

const KEY = 'tazza-theme-1';

export function restoreTheme(): void {
  withStorage(() => (document.documentElement.dataset.theme = localStorage.getItem(KEY) ?? 'system'));
}

/** Going back to the system's theme also goes back to following it. */
export function switchTheme(): void {
  const { dataset } = document.documentElement;
  const other = matchMedia('(prefers-color-scheme: dark)').matches ? 'light' : 'dark';
  const theme = (dataset.theme = dataset.theme === other ? 'system' : other);
  withStorage(() => localStorage.setItem(KEY, theme));
}
