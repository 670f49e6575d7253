import { javaLanguage } from '@codemirror/lang-java';
import { classHighlighter, highlightCode } from '@lezer/highlight';
import type { CodeView, FrameView } from '@tazza/inspect/views';
import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { methodLabel, withoutPackages } from '../format.ts';
import { useWatcher } from '../watcher.ts';

interface ListingProps {
  title: string;
  subject: string;
  /** Changes when another row becomes the current one. */
  position: string;
  children: ComponentChildren;
}

function Listing({ title, subject, position, children }: ListingProps): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const rows = box.current as HTMLDivElement;
    const row = rows.querySelector<HTMLElement>('[aria-current=true]');
    if (!row) return;
    const top = row.offsetTop - rows.scrollTop;
    // `scrollIntoView` would scroll the panel too, away from what the user is looking at.
    if (top < row.offsetHeight || top > rows.clientHeight - 2 * row.offsetHeight)
      rows.scrollTop = row.offsetTop - rows.clientHeight / 3;
  }, [subject, position]);
  return (
    <section class="w-listing" aria-label={title}>
      <h3>
        {title} <span>{subject}</span>
      </h3>
      <div ref={box} tabIndex={0}>
        {children}
      </div>
    </section>
  );
}

function highlight(text: string): JSX.Element[][] {
  const lines: JSX.Element[][] = [[]];
  const put = (token: string, style: string): void => void lines.at(-1)?.push(<span class={style}>{token}</span>);
  highlightCode(text, javaLanguage.parser.parse(text), classHighlighter, put, () => lines.push([]));
  return lines;
}

/** Tab comes to the current line's number, and these keys go on from there. */
function moveFocus(event: JSX.TargetedKeyboardEvent<HTMLOListElement>): void {
  const numbers = Array.from(event.currentTarget.querySelectorAll('button'));
  const by = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10, Home: -Infinity, End: Infinity }[event.key];
  if (by === undefined) return;
  event.preventDefault();
  numbers[Math.max(Math.min(numbers.indexOf(event.target as HTMLButtonElement) + by, numbers.length - 1), 0)].focus();
}

export function Source({ path, frame }: { path: string | undefined; frame: FrameView }): JSX.Element {
  const { session, host, edits } = useWatcher();
  const text = path === undefined ? undefined : session.value?.run.spec.files[path];
  const lines = useMemo(() => (typeof text === 'string' ? highlight(text.replace(/\r\n?/g, '\n')) : []), [text]);
  const breakpoints = host.breakpoints.value;
  const row = (tokens: JSX.Element[], line: number): JSX.Element => {
    const here = edits.value.inEditor({ path: path as string, line });
    const others = breakpoints.filter((other) => other.path !== path || other.line !== here?.line);
    const isSet = others.length < breakpoints.length;
    return (
      <li aria-current={line === frame.line}>
        <button
          class="w-gutter"
          tabIndex={line === frame.line ? 0 : -1}
          aria-label={`Breakpoint at line ${line}`}
          aria-pressed={isSet}
          onClick={() => here && (host.breakpoints.value = isSet ? others : [...others, here])}
        >
          {line}
        </button>
        <code>{tokens}</code>
      </li>
    );
  };
  return (
    <Listing title="Source" subject={path ?? ''} position={String(frame.line)}>
      {lines.length > 0 ? (
        <ol onKeyDown={moveFocus}>{lines.map((tokens, index) => row(tokens, index + 1))}</ol>
      ) : (
        <p class="w-none">The source of {frame.method.holder.name} is not in the project.</p>
      )}
    </Listing>
  );
}

export function Bytecode({ code, frame }: { code: CodeView | undefined; frame: FrameView }): JSX.Element {
  return (
    <Listing title="Bytecode" subject={methodLabel(frame.method)} position={String(frame.bci)}>
      {frame.isNative ? (
        <p class="w-none">The VM runs this method natively.</p>
      ) : (
        <ol>
          {code?.instructions.map(({ bci, mnemonic, operands, line }) => (
            <li aria-current={bci === frame.bci} class={line === frame.line && line > 0 ? 'w-same-line' : undefined}>
              <span class="w-gutter">{bci}</span>
              <code title={operands}>
                <b>{mnemonic}</b> {withoutPackages(operands)}
              </code>
            </li>
          ))}
        </ol>
      )}
    </Listing>
  );
}
