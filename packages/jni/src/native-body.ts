import type { Task } from '@tazza/loader';
import type { Runtime, Value } from '@tazza/runtime';

/**
 * A native method that a bridge has linked. It takes the receiver, unless it is static, and then its arguments, and must
 * be called on a thread of the VM. It gives a task if C has called the VM, or has had to wait.
 */
export type NativeBody = (vm: Runtime, ...args: Value[]) => Value | Task<Value>;
