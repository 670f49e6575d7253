import type { Workbench } from '../workbench.ts';

export interface Props {
  workbench: Workbench;
}
