import { Misuse } from '../misuse.ts';

/** Numbers the methods or the fields that C has asked for: its `jmethodID`s or `jfieldID`s. */
export class MemberIds<Member extends object> {
  private readonly members: Member[] = [];
  private readonly ids = new WeakMap<Member, number>();
  private readonly first: number;
  private readonly kind: string;

  /** @param first keeps the IDs of one kind apart from those of the other, and from null */
  constructor(kind: string, first: number) {
    this.kind = kind;
    this.first = first;
  }

  idOf(member: Member): number {
    let id = this.ids.get(member);
    if (id === undefined) this.ids.set(member, (id = this.first + 8 * (this.members.push(member) - 1)));
    return id;
  }

  get(id: number): Member {
    const member = this.members[(id - this.first) / 8];
    if (!member) throw new Misuse(`${id === 0 ? 'Null' : 'Bad'} ${this.kind} ID passed to JNI`);
    return member;
  }
}
