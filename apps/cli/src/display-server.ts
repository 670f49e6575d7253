// What `--display` loads. The build puts the page's script beside it.
export { serveDisplay } from '@tazza/display/node';
