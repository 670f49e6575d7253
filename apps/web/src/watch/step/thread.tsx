import type { FrameView, ThreadView } from '@tazza/inspect/views';
import { Fragment, type JSX } from 'preact';
import { isUnfolded } from '../agent/data-areas.ts';
import { methodLabel, plural, simpleName } from '../format.ts';
import { Badge } from '../parts.tsx';
import { useWatcher } from '../watcher.ts';
import { Slot } from './value.tsx';

function FrameContents({
  frame: { locals, operands, maxStack, handlers, isNative },
}: {
  frame: FrameView;
}): JSX.Element {
  const used = operands.reduce((sum, { width }) => sum + width, 0);
  return (
    <>
      {locals.length > 0 && <h6>Local variables</h6>}
      <ul aria-label="Local variables">
        {locals.map(({ index, width, name = '', value }) => (
          <Slot key={index} name={`${index}${width === 2 ? `–${index + 1}` : ''} ${name}`} value={value} />
        ))}
      </ul>
      {!isNative && (
        <h6>
          Operand stack{' '}
          <span>
            {used} of {plural(maxStack, 'slot')}
          </span>
        </h6>
      )}
      <ul aria-label="Operand stack" class="w-operands">
        {operands.toReversed().map(({ index, value }) => (
          <Slot key={index} name={value?.type ?? ''} value={value} />
        ))}
      </ul>
      {handlers.length > 0 && (
        <>
          <h6>Exception table</h6>
          <table aria-label="Exception table" class="w-handlers">
            <tr>
              <th>from</th>
              <th>to</th>
              <th>target</th>
              <th>type</th>
            </tr>
            {handlers.map(({ start, end, handler, catchType = 'any', isActive }) => (
              <tr aria-current={isActive} title={isActive ? `${catchType}: covers the pc` : catchType}>
                <td>{start}</td>
                <td>{end}</td>
                <td>{handler}</td>
                <td>{simpleName(catchType)}</td>
              </tr>
            ))}
          </table>
        </>
      )}
    </>
  );
}

interface ThreadProps {
  thread: ThreadView;
  selected: FrameView | undefined;
  onMore(): void;
}

function JvmStack({ thread: { id, frames }, selected, onMore }: ThreadProps): JSX.Element {
  const { picked } = useWatcher();
  return (
    <ol class="w-frames" aria-label="JVM stack">
      {frames.map((frame, index) => {
        const { position, method, isNative, line } = frame;
        const skipped = index === 0 ? 0 : frames[index - 1].position - position - 1;
        return (
          <Fragment key={position}>
            {skipped > 0 && (
              <li class="w-gap">
                <button class="w-link" onClick={onMore}>
                  {plural(skipped, 'more frame')}
                </button>
              </li>
            )}
            <li class={`w-frame${isNative ? ' native' : ''}`} aria-current={frame === selected}>
              <button
                role="link"
                class="w-box-head"
                title={`${method.holder.name}.${method.signature}`}
                onClick={() => (picked.value = { thread: id, position })}
              >
                <b>{methodLabel(method)}</b> <span>{isNative ? 'native' : line > 0 && `line ${line}`}</span>
              </button>
              {isUnfolded(frame, selected) && <FrameContents frame={frame} />}
            </li>
          </Fragment>
        );
      })}
    </ol>
  );
}

/** JVMS 2.5.1, 2.5.2 and 2.5.6 */
export function Thread(props: ThreadProps): JSX.Element {
  const { name, state, isDeadlocked, frames, frameCount, monitors, waitsFor } = props.thread;
  const top = frames.at(0);
  const natives = frames.filter(({ isNative }) => isNative);
  return (
    <section class="w-area thread" aria-label={`Thread ${name}`}>
      <h4>
        Thread {name}{' '}
        <Badge tone={isDeadlocked ? 'bad' : state === 'runnable' ? 'ok' : 'busy'}>
          {isDeadlocked ? 'deadlocked' : state}
        </Badge>
      </h4>
      <p class="w-pc">
        <span>pc register</span> <b>{top && !top.isNative ? top.bci : 'undefined'}</b>
      </p>
      {(monitors.length > 0 || waitsFor) && (
        <ul class="w-box" aria-label="Locks">
          {monitors.map((lock) => (
            <Slot name="holds" value={lock} />
          ))}
          {waitsFor && <Slot name="waits for" value={waitsFor.lock} />}
          {waitsFor?.owner !== undefined && <li class="w-note">which thread {waitsFor.owner} holds</li>}
        </ul>
      )}
      <h5>
        JVM stack <span>{plural(frameCount, 'frame')}</span>
      </h5>
      <JvmStack {...props} />
      <h5>Native method stack {natives.length === 0 && <span>empty</span>}</h5>
      <ol class="w-frames" aria-label="Native method stack">
        {natives.map(({ method }) => (
          <li class="w-frame native">
            <p class="w-box-head">
              <b>{methodLabel(method)}</b>
            </p>
          </li>
        ))}
      </ol>
    </section>
  );
}
