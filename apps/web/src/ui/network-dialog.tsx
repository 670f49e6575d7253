import type { JSX } from 'preact';
import type { Asked } from '../run/consent.ts';
import { Dialog } from './dialog.tsx';
import type { Props } from './props.ts';

const USUAL_PORTS: Record<string, number> = { http: 80, ws: 80, https: 443, wss: 443 };
const PRIVATE =
  /^(localhost|.*\.(localhost|local|internal|lan)|[^.]+|(0|10|127|169\.254|192\.168|172\.(1[6-9]|2\d|3[01]))(\.\d+)+)\.?$/;

function factsOf({ about, target: { protocol, host, redirectedFrom } }: Asked): (string | false)[] {
  if (about === 'redirect') {
    return [
      'It has redirected a request. The browser does not say where to, and it may be any host, also one on your own network.',
      'If that is another host, you are asked again before the program sees the response.',
    ];
  }
  return [
    redirectedFrom
      ? `${redirectedFrom} has redirected a request there.`
      : 'It can send there whatever it has, such as the project’s files and what you type.',
    protocol === 'tcp' && 'The connection goes through your relay.',
    protocol.startsWith('ws') && 'This is a WebSocket, which carries the cookies that your browser has for that host.',
    protocol.startsWith('http') && 'None of your cookies are sent.',
    host === location.hostname && 'That is the host of this site.',
    PRIVATE.test(host) && 'It may be your own computer, or on your own network.',
  ];
}

export function NetworkDialog({ workbench, asked, onClose }: Props & { asked: Asked; onClose(): void }): JSX.Element {
  const { protocol, host, port } = asked.target;
  const name = `${protocol === 'tcp' ? '' : `${protocol}://`}${host}${port === USUAL_PORTS[protocol] ? '' : `:${port}`}`;
  const title = asked.about === 'host' ? `Let this program reach ${name}?` : `Follow the redirects of ${name}?`;
  return (
    <Dialog title={title} onClose={onClose}>
      <p>{factsOf(asked).filter(Boolean).join(' ')}</p>
      <p class="hint">Allowing holds until you open another project or reload the page.</p>
      <div class="row">
        {/* The first has the focus, and the user may be typing. */}
        <button onClick={onClose}>Refuse</button>
        <button onClick={() => workbench.stop()}>Stop the program</button>
        <button class="primary" onClick={() => asked.answer(true)}>
          Allow
        </button>
      </div>
    </Dialog>
  );
}
