// Where each system keeps its fonts, and which of them stand for the generic families.

import type { Host } from '@tazza/natives';
import { dataHome, familyKey, readFontConfig, substitute } from './fontconfig.ts';

export type Generic = 'sans-serif' | 'serif' | 'monospace';

export interface Preferences {
  separator: string;
  folders: string[];
  /** As `familyKey` gives them, the best first. */
  families(generic: Generic, language: string): string[];
}

type Choices = Record<Generic, string[]>;

const LINUX: Choices = {
  'sans-serif': ['DejaVu Sans', 'Noto Sans', 'Liberation Sans'],
  serif: ['DejaVu Serif', 'Noto Serif', 'Liberation Serif'],
  monospace: ['DejaVu Sans Mono', 'Noto Sans Mono', 'Liberation Mono'],
};

const MACOS: Choices = {
  'sans-serif': ['Lucida Grande', 'Helvetica'],
  serif: ['Times', 'Times New Roman'],
  monospace: ['Menlo', 'Courier'],
};

const WINDOWS: Choices = { 'sans-serif': ['Arial'], serif: ['Times New Roman'], monospace: ['Courier New'] };

export function preferencesOf(host: Host): Preferences {
  const { osName, userHome: home } = host.platform();
  const environment = host.environment();
  const fixed = (choices: Choices) => (generic: Generic) => choices[generic].map(familyKey);
  if (osName.startsWith('Windows')) {
    const variable = (name: string): string | undefined =>
      Object.entries(environment).find(([key]) => key.toUpperCase() === name)?.[1];
    const [system, local] = [
      variable('SYSTEMROOT') ?? 'C:\\Windows',
      variable('LOCALAPPDATA') ?? `${home}\\AppData\\Local`,
    ];
    return {
      separator: '\\',
      folders: [`${system}\\Fonts`, `${local}\\Microsoft\\Windows\\Fonts`],
      families: fixed(WINDOWS),
    };
  }
  if (osName === 'Mac OS X') {
    const folders = ['/System', '', home].map((root) => `${root}/Library/Fonts`);
    return { separator: '/', folders, families: fixed(MACOS) };
  }
  const config = readFontConfig(host.files, environment, home);
  const usual = [
    '/usr/share/fonts',
    '/usr/local/share/fonts',
    `${dataHome(environment, home)}/fonts`,
    `${home}/.fonts`,
  ];
  return {
    separator: '/',
    folders: config.folders.length > 0 ? config.folders : usual,
    families: (generic, language) => [...substitute(config, generic, language), ...fixed(LINUX)(generic)],
  };
}
