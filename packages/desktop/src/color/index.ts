import type { LibraryClass } from '@tazza/runtime';
import { disposerMethods } from '../disposer.ts';
import { lcmsMethods } from './lcms.ts';

export const colorMethods: readonly LibraryClass[] = [lcmsMethods, disposerMethods];
