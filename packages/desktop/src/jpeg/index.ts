import type { LibraryClass } from '@tazza/runtime';
import { decoderMethods } from './image-decoder.ts';
import { readerMethods } from './image-reader.ts';
import { writerMethods } from './image-writer.ts';

export const jpegMethods: readonly LibraryClass[] = [readerMethods, writerMethods, decoderMethods];
