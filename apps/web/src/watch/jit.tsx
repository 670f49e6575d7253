import type { CompiledView, CompilerEntry, HotMethod } from '@tazza/inspect/views';
import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { bytes, count, milliseconds, plural } from './format.ts';
import { Badge, Check, Placeholder, Section, Table, type Tone } from './parts.tsx';
import { useView } from './use-view.ts';
import { useWatcher } from './watcher.ts';

const TIERS: Readonly<Record<HotMethod['tier'], [string, Tone]>> = {
  interpreted: ['interpreted', 'plain'],
  quick: ['quick code', 'info'],
  full: ['full code', 'ok'],
  loop: ['loop compiled', 'ok'],
  compiled: ['compiled', 'ok'],
};
const KINDS: Readonly<Record<CompilerEntry['kind'], Tone>> = {
  compiled: 'ok',
  promoted: 'info',
  deoptimized: 'bad',
  declined: 'plain',
};
/** The compiler's own words for these mean little to a reader. */
const REASONS: Readonly<Record<string, string | undefined>> = {
  'hoisted guard': 'a guess, checked once before a loop, was wrong',
  'failed intrinsic': 'an intrinsic met a case that it does not handle',
};
const OUTCOMES = { inlined: 'ok', intrinsic: 'info', called: 'plain' } as const;

function titleOf({ method, loopBci }: CompilerEntry): string {
  return loopBci === undefined ? method : `${method}, loop at ${loopBci}`;
}

function detailOf({ kind, reason = '', tier, byteCount = 0, inlinedCount = 0 }: CompilerEntry): string | undefined {
  return kind === 'compiled'
    ? `${tier} code, ${bytes(byteCount)}, ${plural(inlinedCount, 'call')} inlined`
    : (REASONS[reason] ?? reason);
}

function Compiled({ number, isPicked }: { number: number; isPicked: boolean }): JSX.Element | null {
  const session = useWatcher().session.value;
  const [code, setCode] = useState<CompiledView>();
  useEffect(() => void session?.ask((agent) => agent.compiled(number)).then(setCode), [session, number]);
  const title = useRef<HTMLHeadingElement>(null);
  useEffect(() => void (isPicked && title.current?.scrollIntoView()), [code]);
  if (!code) return null;
  return (
    <>
      <h2 class="w-title w-picked" ref={title}>
        {titleOf(code)} <span class="w-note">{detailOf(code)}</span>
      </h2>
      <Section title="Inlining">
        <Table
          label="Inlining"
          columns={['At', 'Call', 'Bytes', 'Decision']}
          empty="It makes no call with a known target."
        >
          {code.calls.map(({ bci, depth, callee, codeLength, outcome }) => (
            <tr>
              <td>{bci}</td>
              <td class="w-wide">
                <code style={{ paddingLeft: `${depth * 1.25}em` }}>{callee}</code>
              </td>
              <td>{codeLength}</td>
              <td>
                <Badge tone={OUTCOMES[outcome]}>{outcome}</Badge>
              </td>
            </tr>
          ))}
        </Table>
      </Section>
      <Section title="WebAssembly">
        <pre class="w-text" tabIndex={0}>
          {code.text}
        </pre>
      </Section>
    </>
  );
}

export function JitPanel(): JSX.Element {
  const session = useWatcher().session.value;
  const [withJdk, setWithJdk] = useState(false);
  const [picked, setPicked] = useState<number>();
  useEffect(() => setPicked(undefined), [session]);
  const view = useView((agent) => agent.jit(withJdk), [withJdk]);
  if (!view) return <Placeholder>Hot methods, what was inlined, deoptimizations and the WebAssembly.</Placeholder>;
  if (!view.isOn) {
    return (
      <div class="w-placeholder">
        <p>The JIT is off in this run.</p>
        <p class="w-note">
          {session?.stepping.value?.startTime
            ? 'Debug and breakpoints turn it off, so that steps can be replayed. Remove the breakpoints and press Run.'
            : 'Turn it on in the settings, and press Run.'}
        </p>
      </div>
    );
  }
  const { hot, entries } = view;
  const compiled = entries.filter(({ kind }) => kind === 'compiled');
  // The order within a batch depends on timing, and a method that inlines nothing has less to show.
  const shown = picked ?? (compiled.findLast(({ inlinedCount }) => inlinedCount) ?? compiled.at(-1))?.number;
  const link = (text: string, number: number | undefined): JSX.Element =>
    number === undefined ? (
      <code>{text}</code>
    ) : (
      <button role="link" class="w-link" aria-current={number === shown} onClick={() => setPicked(number)}>
        {text}
      </button>
    );
  return (
    <>
      <Section
        title="Hot methods"
        note="By their share of the time, which is sampled. The interpreter and quick code count calls; full code counts nothing."
        controls={<Check label="The JDK’s methods" checked={withJdk} onChange={setWithJdk} />}
      >
        <Table
          label="Hot methods"
          columns={['Method', 'Time', 'Count', 'Runs as', 'Deoptimized']}
          empty="None has been called."
        >
          {hot.map(({ method, share, count: calls, tier, deoptimizations, latest }) => (
            <tr>
              <td class="w-wide">{link(method, latest)}</td>
              <td>{Math.round(share * 100)}%</td>
              <td>{count(calls)}</td>
              <td>
                <Badge tone={TIERS[tier][1]}>{TIERS[tier][0]}</Badge>
              </td>
              <td>{deoptimizations > 0 && plural(deoptimizations, 'time')}</td>
            </tr>
          ))}
        </Table>
      </Section>
      <Section title="Compilations and deoptimizations">
        <Table
          label="Compilations"
          isLog
          columns={['Time', 'Method', 'Event', 'Detail']}
          empty="Nothing has been compiled since Watch was opened."
        >
          {entries.map((entry) => (
            <tr key={entry.number}>
              <td>{milliseconds(entry.time)}</td>
              <td class="w-wide">{link(titleOf(entry), entry.kind === 'compiled' ? entry.number : undefined)}</td>
              <td>
                <Badge tone={KINDS[entry.kind]}>{entry.kind}</Badge>
              </td>
              <td class="w-wide">{detailOf(entry)}</td>
            </tr>
          ))}
        </Table>
      </Section>
      {shown !== undefined && <Compiled number={shown} isPicked={picked !== undefined} />}
    </>
  );
}
