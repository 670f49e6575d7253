// What the public functions ask of their arguments.

export function check(isRight: boolean, name: string, expected: string): void {
  if (!isRight) throw new TypeError(`${name} must be ${expected}`);
}

export function hasMember(value: unknown, member: string): boolean {
  return typeof value === 'object' && value !== null && member in value;
}

export function checkRuntime(vm: unknown): void {
  check(hasMember(vm, 'area') && hasMember(vm, 'heap'), 'vm', 'a Runtime, such as the `runtime` of a VM');
}

export function checkInspector(inspector: unknown): void {
  check(hasMember(inspector, 'vm') && hasMember(inspector, 'ids'), 'inspector', 'an Inspector');
}

export function checkClass(type: unknown): void {
  check(hasMember(type, 'superclass'), 'type', 'a JavaClass, such as Inspector.classes() gives');
}

export function checkMethod(method: unknown): void {
  check(hasMember(method, 'returnType'), 'method', "a Method, from a frame or a class's `methods`");
}

export function checkField(field: unknown): void {
  check(hasMember(field, 'offset') && hasMember(field, 'holder'), 'field', "a Field, from a class's `fields`");
}

export function checkThread(thread: unknown): void {
  check(hasMember(thread, 'frames'), 'thread', 'an InspectedThread, such as Inspector.threads() gives');
}
