import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';

/** In milliseconds. Generous, since a busy machine must not fail a test. */
const PATIENCE = 90_000;

/** The site in a tab, worked as a user works it. */
export class Site {
  /** What the page has thrown. */
  errors = [];

  constructor(page, host) {
    this.page = page;
    this.host = host;
    page.setDefaultTimeout(PATIENCE);
    page.on('pageerror', (error) => this.errors.push(error.stack ?? String(error)));
    this.log = page.getByRole('log', { name: 'Output' });
    this.editor = page.getByRole('textbox', { name: 'Code editor' });
    this.status = page.getByRole('region', { name: 'Terminal' }).getByRole('status');
  }

  button(name) {
    return this.page.getByRole('button', { name });
  }

  async open(url = this.host.url) {
    await this.page.goto(url);
    await this.button('Run').waitFor();
  }

  async choose(title) {
    await this.page.getByLabel('Examples and projects').selectOption({ label: title });
  }

  /** Replaces the text of the open file. */
  async write(source) {
    await this.editor.press('ControlOrMeta+a');
    await this.page.keyboard.insertText(source);
  }

  run() {
    return this.button('Run').click();
  }

  output() {
    return this.log.textContent();
  }

  /** Fails as soon as the run has ended without it. */
  async waitForOutput(wanted) {
    const printed = this.log.filter({ hasText: wanted });
    await printed.or(this.ended()).first().waitFor();
    if ((await printed.count()) === 0)
      throw new Error(`expected ${wanted}, but the output is:\n${await this.output()}`);
  }

  ended() {
    return this.status.filter({ hasText: /^(Exited|Failed|Stopped|Not compiled|\d+ compile)/ });
  }

  /** Runs the program to its end, and returns its output. */
  async runToEnd() {
    await this.run();
    await this.ended().waitFor();
    return this.output();
  }

  /** After a compilation, waits for the downloads that let other programs run offline. */
  async keptForOffline() {
    const isKept = async () => {
      const names = (await caches.keys()).filter((name) => name.includes('/jdk-'));
      const urls = names.length === 0 ? [] : (await (await caches.open(names[0])).keys()).map(({ url }) => url);
      const manifest = urls.find((url) => url.endsWith('/image.json'));
      const files = manifest && Object.values((await (await caches.match(manifest)).json()).groups).flat();
      return files?.every((file) => urls.some((url) => url.endsWith(`/${file}`)));
    };
    for (const end = Date.now() + PATIENCE; !(await this.page.evaluate(isKept)); await setTimeout(200))
      if (Date.now() > end) throw new Error('the class library was not kept');
  }

  /** Waits until the browser has the last change. */
  saved() {
    return this.page.locator('.save-state', { hasText: 'Saved' }).waitFor();
  }

  /** Opens a file, downloads it, and returns its text. */
  async download(name) {
    await this.page.getByRole('tab', { name }).click();
    const [download] = await Promise.all([
      this.page.waitForEvent('download'),
      this.button('Download this file').click(),
    ]);
    return text(await download.createReadStream());
  }

  /** @param {Record<string, string | Uint8Array>} files */
  async drop(files) {
    const entries = Object.entries(files).map(([name, contents]) => [name, [...Buffer.from(contents)]]);
    const dataTransfer = await this.page.evaluateHandle((given) => {
      const transfer = new DataTransfer();
      for (const [name, bytes] of given) transfer.items.add(new File([Uint8Array.from(bytes)], name));
      return transfer;
    }, entries);
    await this.page.locator('main').dispatchEvent('drop', { dataTransfer });
    await this.page.locator('.message', { hasText: entries[0][0] }).waitFor();
  }
}
