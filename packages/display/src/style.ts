/** The frame of a decorated window. */
export const TITLE_HEIGHT = 28;
export const BORDER = 1;

/** For the shadow tree, which the page's own rules do not reach. */
export const STYLE: string = `
:host { all: initial; display: block; height: 100%; pointer-events: none; }
* { box-sizing: border-box; }
[hidden] { display: none !important; }
.screen {
  position: relative; height: 100%; overflow: clip; isolation: isolate; direction: ltr; cursor: var(--cursor);
  font: 13px system-ui, sans-serif; color: #1c2330; user-select: none; -webkit-user-select: none;
  -webkit-touch-callout: none; -webkit-tap-highlight-color: transparent;
}
.window { position: absolute; pointer-events: auto; touch-action: none; }
.client { position: absolute; inset: 0; overflow: clip; }
.client canvas { display: block; }
.frame, .dialog { border-radius: 6px 6px 0 0; background: #eee; box-shadow: 0 2px 10px #0004; }
.frame .client, .dialog .client { clip-path: inset(${TITLE_HEIGHT}px 0 0); }
.frame::after, .dialog::after {
  content: ''; position: absolute; inset: 0; border: ${BORDER}px solid #7d8594; border-radius: inherit; pointer-events: none;
}
.active { box-shadow: 0 6px 24px #0006; }
.plain.active { box-shadow: none; }
.maximized { border-radius: 0; }
.minimized { max-height: ${TITLE_HEIGHT}px; }
.blocked .client { cursor: not-allowed; }
.bar {
  position: absolute; inset: 0 0 auto; height: ${TITLE_HEIGHT}px; display: flex; align-items: center; gap: 2px;
  padding: 0 3px 0 8px; border-radius: inherit; background: #e3e6eb; color: #565e6c; cursor: default; overflow: clip;
}
.active .bar { background: #33445f; color: #fff; }
.bar canvas { width: 16px; height: 16px; margin-right: 4px; }
.title { flex: 1; min-width: 0; overflow: hidden; white-space: pre; text-overflow: ellipsis; font-weight: 600; }
button {
  flex: none; display: grid; place-items: center; min-width: 24px; height: 22px; padding: 0; border: 0; border-radius: 4px;
  background: none; color: inherit; font: inherit;
}
button:hover { background: #8885; }
button.worded { padding: 0 8px; margin-right: 4px; border: 1px solid #8889; }
svg { width: 10px; height: 10px; fill: none; stroke: currentColor; stroke-width: 1.3; pointer-events: none; }
.grip { position: absolute; inset: 0; --reach: 5px; --grip: calc(var(--reach) + 2px); }
@media (pointer: coarse) { .grip { --reach: 12px; } }
.grip[data-edges^=n] { top: calc(-1 * var(--reach)); bottom: auto; height: var(--grip); }
.grip[data-edges^=s] { top: auto; bottom: calc(-1 * var(--reach)); height: var(--grip); }
.grip[data-edges$=w] { left: calc(-1 * var(--reach)); right: auto; width: var(--grip); }
.grip[data-edges$=e] { left: auto; right: calc(-1 * var(--reach)); width: var(--grip); }
.grip:is([data-edges=se], [data-edges=sw]) { --grip: calc(var(--reach) + 6px); }
textarea {
  position: absolute; left: 0; top: 0; width: 1px; height: 16px; padding: 0; border: 0; outline: 0; opacity: 0;
  font-size: 16px; resize: none; overflow: hidden; white-space: pre; user-select: text; -webkit-user-select: text;
}
.note {
  position: absolute; z-index: 1000000; left: 50%; bottom: 12px; translate: -50%; display: flex; align-items: center; gap: 10px;
  max-width: 90%; padding: 6px 6px 6px 12px; border-radius: 6px; background: #1c2330; color: #fff; pointer-events: auto; cursor: default;
}
`;
