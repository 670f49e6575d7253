// The sources of the examples that open windows. They are loaded when one is chosen.
export const TEXTS: Record<string, string> = import.meta.glob<string>('./*.java', {
  query: '?raw',
  import: 'default',
  eager: true,
});
