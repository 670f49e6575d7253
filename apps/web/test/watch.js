const tidy = (text) => text.replace(/\s+/g, ' ').trim();

/** The Watch panels of a site. */
export class Watch {
  constructor(site) {
    this.site = site;
    this.panels = site.page.locator('.watch-panels');
  }

  /** Opens a guided example, and waits until the panels have let go of the last program. */
  async choose(title, mainClass) {
    await this.site.choose(title);
    await this.shows(this.site.editor, `public class ${mainClass} `);
    await this.says('No program is running');
  }

  region(name) {
    return this.panels.getByRole('region', { name, exact: true });
  }

  table(name) {
    return this.panels.getByRole('table', { name, exact: true });
  }

  tab(name) {
    return this.panels.getByRole('tab', { name }).click();
  }

  shows(locator, text) {
    return locator.filter({ hasText: text }).waitFor();
  }

  /** Waits for the line that says where the program is. */
  says(text) {
    return this.shows(this.panels.locator('.w-status'), text);
  }

  async press(name, outcome) {
    await this.panels.getByRole('button', { name, exact: true }).click();
    await this.says(outcome);
  }

  /** The marked row of the source or the bytecode. */
  current(listing) {
    return this.region(listing).locator('[aria-current=true]').textContent();
  }

  /** Of the first list of that name. */
  async items(name) {
    const list = this.panels.getByRole('list', { name, exact: true }).first();
    return (await list.getByRole('listitem').allTextContents()).map(tidy);
  }

  async rows(name) {
    return (await this.table(name).locator('tr:has(td)').allInnerTexts()).map(tidy);
  }
}
