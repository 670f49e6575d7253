import { buffer } from 'node:stream/consumers';

/** In milliseconds. Generous, since a busy machine must not fail a test. */
const TIMEOUT = 90_000;

/** The site in a tab, worked as a user works it. */
export class Site {
  /** What the page has thrown. */
  errors = [];

  constructor(page, host) {
    this.page = page;
    this.host = host;
    page.setDefaultTimeout(TIMEOUT);
    page.on('pageerror', (error) => this.errors.push(error.stack ?? String(error)));
    this.log = page.getByRole('log', { name: 'Output' });
    this.editor = page.getByRole('textbox', { name: 'Code editor' });
    this.picker = page.getByLabel('Examples and projects');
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
    await this.picker.selectOption({ label: title });
    await this.page.waitForFunction((name) => document.title.startsWith(`${name} ·`), title);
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

  keptForOffline() {
    return this.page.getByText('Ready offline', { exact: true }).waitFor();
  }

  /** Waits until the browser has the last change. */
  saved() {
    return this.page.locator('.save-state', { hasText: 'Saved' }).waitFor();
  }

  /** The open project as the browser has saved it: the text of each file, with one character for each byte of the rest. */
  async savedFiles() {
    await this.saved();
    return this.page.evaluate(
      async (id) => {
        const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
        const records = (await result(indexedDB.open('tazza'))).transaction('projects').objectStore('projects');
        const entries = (await result(records.get(id))).files.map(async ([path, data]) => {
          const contents = data.bytes ? await result(records.get(`${id}/${data.bytes}`)) : data;
          return [
            path,
            typeof contents === 'string'
              ? contents
              : Array.from(contents, (byte) => String.fromCharCode(byte)).join(''),
          ];
        });
        return Object.fromEntries(await Promise.all(entries));
      },
      await this.picker.inputValue(),
    );
  }

  /** Waits for a message above the editor, and returns all of it. */
  notice(text) {
    return this.page.locator('.message > p', { hasText: text }).textContent();
  }

  /** The bytes of what a button downloads. */
  async bytesFrom(button) {
    const [download] = await Promise.all([this.page.waitForEvent('download'), this.button(button).click()]);
    return buffer(await download.createReadStream());
  }

  /** Opens a file, downloads it, and returns its text. */
  async download(name) {
    await this.page.getByRole('tab', { name }).click();
    return String(await this.bytesFrom('Download this file'));
  }

  /** Drops files or folders of the disk, as a file manager does. */
  async dropFromDisk(...files) {
    const devTools = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files, dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop'])
      await devTools.send('Input.dispatchDragEvent', { type, x: 300, y: 300, data });
  }

  /** @param {Record<string, string | Uint8Array>} files */
  async drop(files, outcome = Object.keys(files)[0]) {
    const entries = Object.entries(files).map(([name, contents]) => [name, Buffer.from(contents).toString('base64')]);
    const dataTransfer = await this.page.evaluateHandle((given) => {
      const transfer = new DataTransfer();
      for (const [name, bytes] of given)
        transfer.items.add(new File([Uint8Array.from(atob(bytes), (c) => c.charCodeAt(0))], name));
      return transfer;
    }, entries);
    await this.page.locator('main').dispatchEvent('drop', { dataTransfer });
    return this.notice(outcome);
  }
}
