import { defaultKeymap, history, historyKeymap, indentWithTab } from '@codemirror/commands';
import { java } from '@codemirror/lang-java';
import { bracketMatching, HighlightStyle, indentOnInput, indentUnit, syntaxHighlighting } from '@codemirror/language';
import { lintKeymap } from '@codemirror/lint';
import { searchKeymap } from '@codemirror/search';
import type { Extension } from '@codemirror/state';
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { signal } from '@preact/signals';
import { marks, toggleBreakpoint } from './marks.ts';

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.modifier, tags.bool, tags.null], color: 'var(--purple)' },
  { tag: [tags.string, tags.character, tags.regexp], color: 'var(--green)' },
  { tag: tags.number, color: 'var(--orange)' },
  { tag: [tags.typeName, tags.className], color: 'var(--teal)' },
  { tag: [tags.function(tags.variableName), tags.function(tags.propertyName)], color: 'var(--blue)' },
  { tag: tags.comment, color: 'var(--muted)', fontStyle: 'italic' },
]);

const JAVA = [java(), marks, indentUnit.of('    '), lineNumbers({ domEventHandlers: { mousedown: toggleBreakpoint } })];
const javaScript = signal<Extension | undefined>(undefined);

/** Its grammar is large, and few need it. Until it has come, or if it cannot, the text has no colours. */
function languageOfScripts(): Extension {
  const loading = async (): Promise<unknown> =>
    (javaScript.value = (await import('./javascript.ts')).javascriptLanguage);
  if (!javaScript.value) loading().catch(() => {});
  return javaScript.value ?? [];
}

export const COMMON: Extension = [
  history(),
  indentOnInput(),
  bracketMatching(),
  highlightActiveLine(),
  highlightSpecialChars(),
  syntaxHighlighting(colours),
  keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap, indentWithTab]),
];

/** An effect that calls this runs again when a language has been downloaded. */
export function extensionsFor(path: string): Extension {
  return [
    path.endsWith('.java') ? JAVA : [path.endsWith('.js') ? languageOfScripts() : [], lineNumbers()],
    EditorView.contentAttributes.of({
      'aria-label': `Code editor: ${path}`,
      'aria-description': 'Tab indents. To leave the editor, press Escape and then Tab.',
    }),
  ];
}
