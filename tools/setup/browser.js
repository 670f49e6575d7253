import { provideProgram } from './programs.js';

const provideBrowser = (names) => provideProgram(names, [names[0], 'fonts-dejavu-core']);

export const provideChromium = () => provideBrowser(['chromium', 'chromium-browser', 'google-chrome']);
export const provideFirefox = () => provideBrowser(['firefox-esr', 'firefox']);
