import { defaultKeymap, history, historyKeymap, indentWithTab } from '@codemirror/commands';
import { java } from '@codemirror/lang-java';
import { javascriptLanguage } from '@codemirror/lang-javascript';
import { bracketMatching, HighlightStyle, indentOnInput, indentUnit, syntaxHighlighting } from '@codemirror/language';
import { lintKeymap } from '@codemirror/lint';
import { searchKeymap } from '@codemirror/search';
import type { Extension } from '@codemirror/state';
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { marks, toggleBreakpoint } from './marks.ts';

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.modifier, tags.bool, tags.null], color: 'var(--purple)' },
  { tag: [tags.string, tags.character, tags.regexp], color: 'var(--green)' },
  { tag: tags.number, color: 'var(--orange)' },
  { tag: [tags.typeName, tags.className], color: 'var(--teal)' },
  { tag: [tags.function(tags.variableName), tags.function(tags.propertyName)], color: 'var(--blue)' },
  { tag: tags.comment, color: 'var(--muted)', fontStyle: 'italic' },
]);

export function extensionsFor(path: string): Extension {
  const isJava = path.endsWith('.java');
  return [
    isJava ? [java(), marks, indentUnit.of('    ')] : path.endsWith('.js') ? javascriptLanguage : [],
    lineNumbers(isJava ? { domEventHandlers: { mousedown: toggleBreakpoint } } : {}),
    history(),
    indentOnInput(),
    bracketMatching(),
    highlightActiveLine(),
    highlightSpecialChars(),
    syntaxHighlighting(colours),
    keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap, indentWithTab]),
    EditorView.contentAttributes.of({
      'aria-label': `Code editor: ${path}`,
      'aria-description': 'Tab indents. To leave the editor, press Escape and then Tab.',
    }),
  ];
}
