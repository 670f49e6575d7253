import { WINDOWS_CLASSES } from '@tazza/jdk-shim/node';
import { type FoundClass, JarSource, JImage, type RandomAccessFile } from '@tazza/loader';

/** A Linux JDK's image, with OpenJDK's classes for Windows in place of its own. */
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
