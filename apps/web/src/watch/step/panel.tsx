import type { ObjectOptions } from '@tazza/inspect/views';
import type { JSX } from 'preact';
import type { DataAreas } from '../agent/data-areas.ts';
import { count } from '../format.ts';
import { ClassLink, Placeholder, Section } from '../parts.tsx';
import { useWatcher } from '../watcher.ts';
import { WithArrows } from './arrows.tsx';
import { Bytecode, Source } from './code.tsx';
import { Heap } from './heap.tsx';
import { Thread } from './thread.tsx';
import { Slot } from './value.tsx';
import './step.css';

interface StepProps {
  areas: DataAreas | undefined;
  onToggle(id: number, opens: boolean): void;
  onShow(id: number, options: ObjectOptions): void;
  onMore(what: 'frames' | 'objects'): void;
}

function ThreadPicker({ areas: { threads, thread, threadCount } }: { areas: DataAreas }): JSX.Element {
  const { picked } = useWatcher();
  return (
    <select
      aria-label="Thread"
      value={thread?.id ?? ''}
      onChange={({ currentTarget }) => (picked.value = { thread: Number(currentTarget.value) })}
    >
      {!thread && <option value="">Pick a thread</option>}
      {threads.map(({ id, name, state }) => (
        <option value={id}>
          {name} ({state})
        </option>
      ))}
      {threadCount > threads.length && <option disabled>and {count(threadCount - threads.length)} more</option>}
    </select>
  );
}

/** JVMS 2.5.4 */
function MethodArea({ classes }: Pick<DataAreas, 'classes'>): JSX.Element {
  return (
    <section class="w-area classes" aria-label="Method area">
      <h4>
        Method area <span>shared by all threads</span>
      </h4>
      {classes.map((type) => (
        <div class="w-box" key={type.key}>
          <p class="w-box-head">
            <ClassLink type={type} /> {type.ownLoader && <span>{type.ownLoader}</span>}
          </p>
          <ul aria-label={`Static fields of ${type.name}`}>
            {type.statics.map(({ name, value }) => (
              <Slot name={name} value={value} />
            ))}
          </ul>
        </div>
      ))}
    </section>
  );
}

export function StepPanel({ areas, onToggle, onShow, onMore }: StepProps): JSX.Element {
  if (!areas) {
    return (
      <Placeholder>
        Source and bytecode side by side, and beneath them each thread’s stack, the heap and the method area.
      </Placeholder>
    );
  }
  const { frame, code, path, drawn, threads, classes, heap } = areas;
  const deadlocked = threads.filter(({ isDeadlocked }) => isDeadlocked);
  return (
    <>
      {deadlocked.length > 0 && (
        <p class="w-alert">
          <b>Deadlock:</b> {deadlocked.map(({ name, waitsFor }) => `${name} waits for ${waitsFor?.owner}`).join(', ')}.
        </p>
      )}
      {frame && (
        <div class="w-code">
          <Source path={path} frame={frame} />
          <Bytecode code={code} frame={frame} />
        </div>
      )}
      <Section title="Run-time data areas" controls={<ThreadPicker areas={areas} />}>
        <div class="w-areas" tabIndex={0}>
          <WithArrows>
            <div class="w-roots">
              {drawn.map((thread) => (
                <Thread key={thread.id} thread={thread} selected={frame} onMore={() => onMore('frames')} />
              ))}
              <MethodArea classes={classes} />
            </div>
            <Heap heap={heap} onToggle={onToggle} onShow={onShow} onMore={() => onMore('objects')} />
          </WithArrows>
        </div>
      </Section>
    </>
  );
}
