import * as tazza from './tazza.js';

window.tazza = tazza;
window.inWorker = (options) =>
  new Promise((resolve) => {
    const worker = new Worker(new URL('worker.js', import.meta.url), { type: 'module' });
    worker.onmessage = ({ data }) => resolve(data);
    worker.postMessage(options);
  });
