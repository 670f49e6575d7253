export { type DisplayServer, serveDisplay, type ServeOptions } from './server.ts';
