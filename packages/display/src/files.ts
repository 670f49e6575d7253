import { create, pointOf } from './dom.ts';
import type { Note } from './note.ts';
import type { Send } from './protocol.ts';
import { LARGEST_FILE } from './wire.ts';

/** In milliseconds. A browser may read a download long after it has begun. */
const URL_LIFE = 60_000;

/** Files pass only at the user's request: by a button in a file chooser's title bar, or by a drop. */
export class FileBridge {
  private readonly send: Send;
  private readonly note: Note;
  private isDownloadWanted = false;

  constructor(screen: HTMLElement, send: Send, note: Note) {
    this.send = send;
    this.note = note;
    screen.ondragover = screen.ondrop = (event) => {
      const id = (event.target as Element).closest<HTMLElement>('.window')?.dataset.id;
      if (!id || !event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      const point = pointOf(event, screen);
      if (event.type === 'drop')
        void this.read(event.dataTransfer.files, (file, left) =>
          send({ type: 'drop', id: Number(id), ...file, left, ...point }),
        );
    };
  }

  upload(id: number): void {
    const input = Object.assign(create('input', ''), { type: 'file', multiple: true });
    input.onchange = () => this.read(input.files ?? [], (file) => this.send({ type: 'upload', id, ...file }));
    input.click();
  }

  askForDownload(id: number): void {
    this.isDownloadWanted = true;
    this.send({ type: 'command', id, command: 'download' });
  }

  download(name: string, data: Uint8Array): void {
    if (!this.isDownloadWanted) return;
    this.isDownloadWanted = false;
    const href = URL.createObjectURL(new Blob([data as Uint8Array<ArrayBuffer>], { type: 'application/octet-stream' }));
    Object.assign(create('a', ''), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), URL_LIFE);
  }

  private async read(
    given: ArrayLike<File>,
    deliver: (file: { name: string; data: Uint8Array }, left: number) => void,
  ): Promise<void> {
    const files = [];
    for (const file of Array.from(given)) {
      const { name, size } = file;
      const buffer = size > LARGEST_FILE ? undefined : await file.arrayBuffer().catch(() => undefined);
      if (buffer) files.push({ name, data: new Uint8Array(buffer) });
      else this.note.show(size > LARGEST_FILE ? `${name} has more than 128 MiB.` : `${name} cannot be read as a file.`);
    }
    for (const [index, file] of files.entries()) deliver(file, files.length - 1 - index);
  }
}
