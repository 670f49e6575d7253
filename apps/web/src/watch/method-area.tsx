import type { ClassView, MethodView, PoolEntry, TableEntry } from '@tazza/inspect/views';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { count, withoutPackages } from './format.ts';
import { Badge, Check, ClassLink, Placeholder, Section, Table, type Tone } from './parts.tsx';
import { useView } from './use-view.ts';
import { useWatcher } from './watcher.ts';

const POOL_TONES: Readonly<Record<PoolEntry['state'], Tone>> = {
  constant: 'plain',
  symbolic: 'busy',
  resolved: 'ok',
  failed: 'bad',
};
const TIER_TONES: Readonly<Partial<Record<MethodView['tier'], Tone>>> = { interpreted: 'info', compiled: 'ok' };

function Facts({ type }: { type: ClassView }): JSX.Element {
  const facts: [string, JSX.Element | JSX.Element[] | string | false | undefined][] = [
    ['Loader', type.loader],
    ['Module', type.module ?? 'unnamed'],
    ['Version', type.version],
    ['Extends', type.superclass && <ClassLink type={type.superclass} />],
    ['Interfaces', type.interfaces.length > 0 && type.interfaces.map((other) => <ClassLink type={other} />)],
    ['Instance size', !type.isInterface && `${type.instanceSize} bytes`],
  ];
  return (
    <dl class="w-facts">
      {facts.map(
        ([name, fact]) =>
          fact && (
            <div>
              <dt>{name}</dt>
              <dd>{fact}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

function ConstantPool({ pool }: { pool: readonly PoolEntry[] }): JSX.Element {
  const [showsAll, setShowsAll] = useState(false);
  const references = pool.filter(({ state }) => state !== 'constant');
  const resolved = references.filter(({ state }) => state === 'resolved').length;
  return (
    <Section
      title="Run-time constant pool"
      note={`${resolved} of ${references.length} symbolic references are resolved. That happens when an instruction first needs one.`}
      controls={<Check label="Names and numbers too" checked={showsAll} onChange={setShowsAll} />}
    >
      <Table label="Run-time constant pool" columns={['#', 'Kind', 'Entry', 'State']} empty="It is empty.">
        {(showsAll ? pool : references).map(({ index, tag, text, state, outcome }) => (
          <tr key={index}>
            <td>{index}</td>
            <td>{tag}</td>
            <td class="w-wide" title={text}>
              <code>{tag === 'Class' ? text : withoutPackages(text)}</code>
              {outcome && <code class="w-outcome">→ {outcome}</code>}
            </td>
            <td>
              <Badge key={state} tone={POOL_TONES[state]}>
                {state}
              </Badge>
            </td>
          </tr>
        ))}
      </Table>
    </Section>
  );
}

function MethodTable({ label, entries }: { label: string; entries: readonly TableEntry[] }): JSX.Element {
  return (
    <Table label={label} columns={['Slot', 'A call of', 'Goes to']} empty="It is empty.">
      {entries.map(({ slot, resolved, selected }) => (
        <tr>
          <td>{slot}</td>
          <td>
            <code>{resolved}</code>
          </td>
          <td>{selected ? <code>{selected}</code> : <span class="w-muted">not yet selected</span>}</td>
        </tr>
      ))}
    </Table>
  );
}

function Members({
  type: { fields, statics, methods, vtable, itable, isInterface },
}: {
  type: ClassView;
}): JSX.Element {
  const declaration = (modifiers: string, type: string, name: string): JSX.Element => (
    <td class="w-wide">
      <code>
        <span class="w-muted">{`${modifiers} ${type}`.trim()}</span> {name}
      </code>
    </td>
  );
  return (
    <>
      <Section title="Static fields">
        <Table label="Static fields" columns={['Field', 'Value']} empty="It has none.">
          {statics.map(({ modifiers, type, name, value }) => (
            <tr>
              {declaration(modifiers, type, name)}
              <td>
                <code>{value.text}</code>
              </td>
            </tr>
          ))}
        </Table>
      </Section>
      <Section title="Instance fields" note={fields.length > 0 && 'They follow the object’s header of 8 bytes.'}>
        <Table label="Instance fields" columns={['Offset', 'Field', 'Declared in']} empty="It has none.">
          {fields.map(({ offset, modifiers, type, name, declaredIn }) => (
            <tr>
              <td>{offset}</td>
              {declaration(modifiers, type, name)}
              <td>{declaredIn}</td>
            </tr>
          ))}
        </Table>
      </Section>
      <Section title="Methods">
        <Table label="Methods" columns={['Method', 'Bytes', 'State']} empty="It has none.">
          {methods.map(({ modifiers, returnType, signature, codeLength, tier }) => (
            <tr>
              {declaration(modifiers, returnType, signature)}
              <td>{count(codeLength)}</td>
              <td>
                <Badge tone={TIER_TONES[tier]}>{tier}</Badge>
              </td>
            </tr>
          ))}
        </Table>
      </Section>
      {!isInterface && (
        <Section
          title="Method table"
          note="A virtual call takes its target from a slot of the receiver’s class. The first such call fills the slot."
        >
          <MethodTable label="Method table" entries={vtable} />
        </Section>
      )}
      {itable.length > 0 && (
        <Section title="Interface table">
          <MethodTable label="Interface table" entries={itable} />
        </Section>
      )}
    </>
  );
}

/** JVMS 2.5.4 */
export function MethodAreaPanel(): JSX.Element {
  const { shownClass } = useWatcher();
  const [text, setText] = useState('');
  const view = useView(
    async (agent) => {
      const { classes, count } = await agent.classes({ text, limit: 24 });
      const wanted = shownClass.value && (await agent.classDetails(shownClass.value));
      return { classes, count, type: wanted || (classes[0] && (await agent.classDetails(classes[0].key))) };
    },
    [text, shownClass.value],
  );
  if (!view) return <Placeholder>Each class’s constant pool, fields, methods and method table.</Placeholder>;
  const { classes, type } = view;
  return (
    <>
      <div class="w-picker">
        <input
          type="search"
          aria-label="Find a loaded class"
          placeholder="Find a loaded class"
          value={text}
          onInput={({ currentTarget }) => setText(currentTarget.value)}
        />
        {classes.map(({ key, name, ownLoader }) => (
          <button key={key} class="w-chip" aria-pressed={key === type?.key} onClick={() => (shownClass.value = key)}>
            {name}
            {ownLoader && ` (${ownLoader})`}
          </button>
        ))}
        {view.count > classes.length && <span class="w-note">and {count(view.count - classes.length)} more</span>}
        {view.count === 0 && <span class="w-note">No such class is loaded.</span>}
      </div>
      {type && (
        <>
          <h2 class="w-title">
            <span class="w-muted">{type.isInterface ? 'interface' : 'class'}</span> {type.name}
          </h2>
          <Facts type={type} />
          <ConstantPool pool={type.pool} />
          <Members type={type} />
        </>
      )}
    </>
  );
}
