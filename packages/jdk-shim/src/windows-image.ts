import { type FoundClass, JarSource, JImage, type RandomAccessFile } from '@tazza/loader';

/** In a JDK's home, OpenJDK's classes for the files and processes of Windows. The library's package has it. */
export const WINDOWS_CLASSES = 'lib/windows.jar';

/** A Linux JDK's image, with those classes in place of its own. */
export class WindowsImage extends JImage {
  readonly #classes: JarSource;

  constructor(image: RandomAccessFile, classes: RandomAccessFile, location?: string) {
    super(image, location);
    this.#classes = new JarSource(classes, WINDOWS_CLASSES);
  }

  override find(className: string): FoundClass | undefined {
    const bytes = this.#classes.find(className)?.bytes;
    const module = bytes && this.moduleOf(className.slice(0, className.lastIndexOf('/')));
    return bytes && module ? { bytes, module, location: `jrt:/${module}` } : super.find(className);
  }

  override close(): void {
    this.#classes.close();
    super.close();
  }
}
