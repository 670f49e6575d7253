import { type LibraryClass, libraryClass } from '@tazza/runtime';

export const toolkitMethods: readonly LibraryClass[] = [
  libraryClass('sun/awt/PlatformGraphicsInfo', {
    'static getDefaultHeadlessProperty()Z': { reason: 'DISPLAY names a server that is out of reach', pure: () => true },
  }),
];
