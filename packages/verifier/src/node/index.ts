export { openClassPathEntry, openJar, openJdk } from '@tazza/classfile/node';
