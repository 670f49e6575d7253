import type { ClassEvent, ClassPhase, ClassProgress, LoaderView } from '@tazza/inspect/views';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { plural, withoutPackages } from './format.ts';
import { Badge, Check, ClassLink, Placeholder, Section, Table, type Tone } from './parts.tsx';
import { useView } from './use-view.ts';
import { useWatcher } from './watcher.ts';

const TONES: Readonly<Record<string, Tone | undefined>> = { done: 'ok', running: 'busy', began: 'busy', failed: 'bad' };
const VERBS: Readonly<Record<ClassPhase, string>> = {
  loading: 'loaded',
  verification: 'verified',
  preparation: 'prepared',
  resolution: 'resolved',
  initialization: 'initialized',
};

interface TreeProps {
  loader: LoaderView;
  picked: number | undefined;
  onPick(id: number | undefined): void;
}

function LoaderTree({ loader: { id, name, className, classCount, children }, picked, onPick }: TreeProps): JSX.Element {
  return (
    <li>
      <button class="w-chip" aria-pressed={id === picked} onClick={() => onPick(id === picked ? undefined : id)}>
        {name}
      </button>{' '}
      <span class="w-note">
        {plural(classCount, 'class', 'classes')} · {className ?? 'part of the VM'}
      </span>
      <ul>
        {children.map((child) => (
          <LoaderTree key={child.id} loader={child} picked={picked} onPick={onPick} />
        ))}
      </ul>
    </li>
  );
}

function Progress({ type, events }: { type: ClassProgress; events: readonly ClassEvent[] }): JSX.Element {
  // A class that fails verification stays as it was, and fails again at each use.
  const isRejected = events.some(
    ({ key, phase, outcome }) => key === type.key && phase === 'verification' && outcome === 'failed',
  );
  const { resolved, failed = 0, total } = type.resolution ?? {};
  const cell = (state: string, tone = TONES[state]): JSX.Element => (
    <td>
      <Badge key={state} tone={tone}>
        {state}
      </Badge>
    </td>
  );
  return (
    <tr>
      <td class="w-wide">
        <ClassLink type={type} /> <span class="w-note">{type.loader}</span>
      </td>
      {cell('done')}
      {cell(isRejected && type.verification === 'pending' ? 'failed' : type.verification)}
      {cell(type.preparation)}
      {type.resolution ? (
        cell(`${resolved} of ${total}${failed > 0 ? `, ${failed} failed` : ''}`, failed > 0 ? 'bad' : 'info')
      ) : (
        <td />
      )}
      {cell(type.initialization)}
    </tr>
  );
}

function Event({ event: { className, loader, phase, outcome, detail } }: { event: ClassEvent }): JSX.Element {
  return (
    <tr>
      <td>
        <code>{className}</code> <span class="w-note">{loader}</span>
      </td>
      <td>
        <Badge tone={phase === 'resolution' && outcome === 'done' ? 'info' : TONES[outcome]}>
          {outcome === 'done' ? VERBS[phase] : `${phase} ${outcome}`}
        </Badge>
      </td>
      <td class="w-wide" title={detail}>
        <code class="w-lines">{detail && (phase === 'resolution' ? withoutPackages(detail) : detail)}</code>
      </td>
    </tr>
  );
}

/** JVMS 5.3 to 5.5 */
export function LoadingPanel(): JSX.Element {
  const [loader, setLoader] = useState<number>();
  const [withJdk, setWithJdk] = useState(false);
  const [withResolution, setWithResolution] = useState(false);
  // Another VM gives its loaders other ids.
  useEffect(() => setLoader(undefined), useWatcher().session.value?.identity ?? [undefined, 0]);
  const view = useView((agent) => agent.loading({ loader }, withJdk), [loader, withJdk]);
  if (!view) return <Placeholder>The class loaders, and how far each class has come.</Placeholder>;
  const { loaders, classes, events } = view;
  const shown = events.filter(({ phase, outcome }) => withResolution || phase !== 'resolution' || outcome === 'failed');
  return (
    <>
      <Section
        title="Class loaders"
        note="Each asks its parent first. Pick one to see the classes that it has defined."
      >
        <ul class="w-tree">
          <LoaderTree loader={loaders} picked={loader} onPick={setLoader} />
        </ul>
      </Section>
      <Section
        title={loader === undefined ? 'The program’s classes' : 'Its classes'}
        note={view.count > classes.length && `The first ${classes.length} of ${view.count}.`}
      >
        <Table
          label="Classes"
          columns={['Class', 'Loading', 'Verification', 'Preparation', 'Resolution', 'Initialization']}
          empty="None is loaded."
        >
          {classes.map((type) => (
            <Progress key={type.key} type={type} events={events} />
          ))}
        </Table>
      </Section>
      <Section
        title="In order"
        controls={
          <>
            <Check label="Resolution" checked={withResolution} onChange={setWithResolution} />
            <Check label="The JDK’s classes" checked={withJdk} onChange={setWithJdk} />
          </>
        }
      >
        <Table
          label="Events"
          isLog
          columns={['Class', 'Event', 'Detail']}
          empty="Nothing has happened since Watch was opened."
        >
          {shown.map((event) => (
            <Event key={event.number} event={event} />
          ))}
        </Table>
      </Section>
    </>
  );
}
