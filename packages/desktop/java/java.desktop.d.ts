import type { OwnClasses } from '@tazza/natives';

declare const own: OwnClasses;
export default own;
