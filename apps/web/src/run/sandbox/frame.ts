/** Workers inherit this. It leaves them no way to make a request. */
const POLICY = "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' blob:; worker-src blob:";

/** Foreign code runs in the worker alone, which has no document to navigate and no WebRTC. */
const FRAME = `<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<script>
  onmessage = ({ source, data, ports: [port] }) => {
    if (source !== parent) return;
    const worker = new Worker(URL.createObjectURL(new Blob([data], { type: 'text/javascript' })));
    worker.onmessage = ({ data, ports }) => port.postMessage(data, ports);
    worker.onerror = ({ message }) => port.postMessage({ type: 'failed', message: message ?? 'the sandbox did not start' });
    port.onmessage = ({ data, ports }) => worker.postMessage(data, ports);
  };
</script>`;

/** Runs a script as a worker of an opaque origin, which has no storage and no network. Returns what ends it. */
export function runInFrame(script: Blob, port: MessagePort): () => void {
  const frame = document.createElement('iframe');
  frame.sandbox.add('allow-scripts');
  Object.assign(frame, { hidden: true, srcdoc: FRAME });
  frame.addEventListener('load', () => frame.contentWindow?.postMessage(script, '*', [port]), { once: true });
  document.body.append(frame);
  return () => frame.remove();
}
