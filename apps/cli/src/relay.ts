// `tazza relay`, which is bundled apart.
export { relayCommand } from '@tazza/network/node';
