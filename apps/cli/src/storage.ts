// What the bundle for browsers loads for `storage`.
export * from '@tazza/natives/storage';
