import type { JSX } from 'preact';

const PATHS = {
  play: 'M5 3l8 5-8 5z',
  stop: 'M4 4h8v8H4z',
  plus: 'M8 3v10M3 8h10',
  upload: 'M8 10.5V2.5M5 5.5l3-3 3 3M2.5 10.5v3h11v-3',
  download: 'M8 2.5v8M5 7.5l3 3 3-3M2.5 10.5v3h11v-3',
  folder: 'M1.5 13V3h4.5l1.5 1.8h7V13zM8 11V7M6.3 8.6L8 7l1.7 1.6',
  tree: 'M2.5 3h7M4.5 3v10h2M4.5 8h2M9 8h4.5M9 13h4.5',
  chevron: 'M6.5 4.5L10 8l-3.5 3.5',
  pencil: 'M2.5 13.5l.7-3 8-8 2.3 2.3-8 8zM9.7 4l2.3 2.3',
  bin: 'M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.6 9h6.8l.6-9',
  link: 'M6.5 9.5l3-3M7.2 4.3l1.2-1.2a3.1 3.1 0 014.5 4.5l-1.2 1.2M8.8 11.7l-1.2 1.2a3.1 3.1 0 01-4.5-4.5l1.2-1.2',
  sliders:
    'M2 4.5h6M11 4.5h3M2 11.5h3M8 11.5h6M11 4.5a1.5 1.5 0 10-3 0 1.5 1.5 0 003 0M8 11.5a1.5 1.5 0 10-3 0 1.5 1.5 0 003 0',
  eye: 'M1.5 8S4 3.5 8 3.5 14.5 8 14.5 8 12 12.5 8 12.5 1.5 8 1.5 8zM10 8a2 2 0 10-4 0 2 2 0 004 0',
  contrast: 'M13.5 9.5A5.8 5.8 0 016.5 2.5a5.8 5.8 0 107 7z',
  pin: 'M5.5 2.5h5M6.5 2.5v4L4 9.5h8L9.5 6.5v-4M8 9.5V14',
  close: 'M4 4l8 8M12 4l-8 8',
  cup: 'M2.5 6h9v3.5a3.5 3.5 0 01-3.5 3.5H6a3.5 3.5 0 01-3.5-3.5zM11.5 7h.750a1.75 1.75 0 010 3.5h-1M5.5 1.8v2M8.5 1.8v2',
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class={`icon ${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

interface ButtonProps {
  icon: IconName;
  label: string;
  disabled?: boolean;
  isPressed?: boolean;
  /** Whether a double click counts as one. */
  isOnce?: boolean;
  onClick(): void;
}

export function IconButton({ icon, label, disabled, isPressed, isOnce, onClick }: ButtonProps): JSX.Element {
  return (
    <button
      type="button"
      class="quiet square"
      aria-label={label}
      aria-pressed={isPressed}
      title={label}
      disabled={disabled}
      onClick={({ detail }) => (isOnce && detail > 1) || onClick()}
      onKeyDown={(event) => isOnce && event.repeat && event.key === 'Enter' && event.preventDefault()}
    >
      <Icon name={icon} />
    </button>
  );
}
