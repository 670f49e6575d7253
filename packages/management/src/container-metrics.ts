/** The library takes long to read the control groups, so outside a container it is let only if they are to be shown. */
export class ContainerMetrics {
  /** Set it, through `vm.state`, before `-XshowSettings:system` runs. */
  areShown = false;
}
