export { openClassPathEntry, openFile, openJar, openJdk } from '@tazza/classfile/node';
