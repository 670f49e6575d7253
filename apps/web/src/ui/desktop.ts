// A program's windows. This is loaded when one first needs the screen.
import { effect, type ReadonlySignal } from '@preact/signals';
import { showWindows } from '@tazza/display';

/** They float over the page, but never over its header: whatever a program shows, Stop is there. */
export function showDesktop(port: MessagePort, state: ReadonlySignal<string>): void {
  const desktop = document.body.appendChild(document.createElement('section'));
  desktop.className = 'desktop';
  desktop.ariaLabel = 'Windows';
  desktop.style.cssText = 'position: fixed; inset: 0; z-index: 600; pointer-events: none';
  const header = document.querySelector('.top') as HTMLElement;
  const fit = (): void => void (desktop.style.top = `${header.offsetHeight}px`);
  const observer = new ResizeObserver(fit);
  observer.observe(header);
  fit();
  // The program may have come with a link.
  const close = showWindows(desktop, port, { asksToCopy: true });
  effect(function () {
    if (state.value === 'starting' || state.value === 'running') return;
    observer.disconnect();
    close();
    port.close();
    desktop.remove();
    this.dispose();
  });
}
