// The same worker, which the build makes one script of.
import './index.ts';
