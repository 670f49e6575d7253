export { NodeHost, type NodeHostOptions } from './node-host.ts';
