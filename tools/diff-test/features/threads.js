// A few threads that work together and are then joined. What they make does not depend on how they take turns.
import { expression } from '../expressions.js';
import { java, member, NAME } from '../tree.js';
import { observe } from './values.js';

/** Its members lock nothing of the program's, so whoever waits for them may hold any monitor. */
const TEAM = member(
  'Team',
  `interface Job {\nlong run(int p, Team team) throws Throwable;\n}
  static final class Team {
    static final VarHandle TOTAL = MethodHandles.arrayElementVarHandle(long[].class);
    final long[] total = new long[1];
    final Object inner = new Object();
    final ReentrantLock lock = new ReentrantLock();
    final Semaphore permit = new Semaphore(1);
    final int size;
    volatile int turn;
    Team(int size) { this.size = size; }
    synchronized void add(long value) {\ntotal[0] += value;\nif (value % 8 == 0) throw FAILURE;\n}
    long run(ThreadFactory factory, Job job) throws InterruptedException {
      long[] results = new long[size];
      Thread[] threads = new Thread[size];
      for (int i = 0; i < size; i++) {
        int p = i;
        threads[i] = factory.newThread(() -> {
          try {\nresults[p] = job.run(p, this);\n} catch (Throwable e) {\nresults[p] = e.getClass().getName().hashCode();\n}
        });
        threads[i].start();
      }
      for (Thread thread : threads) thread.join();
      return Arrays.hashCode(results) + total[0];
    }
  }`,
);

/** The rules of expressions that read nothing which changes while the threads run, and never throw. */
const PURE = /^(arithmetic|bitwise|shift|negation|conversion|conditional|comparison|phaseTest|logic|not)$/;

const PAUSE = 'if (step % 8 == p) Thread.yield();';
/** It loses an update unless it is alone. */
const UPDATE = `long seen = team.total[0];\n${PAUSE}\nteam.total[0] = seen + h;`;
const IN_ORDER = 'team.total[0] = team.total[0] * 31 + h;\nteam.turn++;';
const IS_EARLY = 'team.turn % team.size != p';

const STEPS = [
  `synchronized (team) {\n${UPDATE}\n}`,
  `synchronized (team) {\nsynchronized (team.inner) {\nsynchronized (team) {\n${UPDATE}\n}\n}\n}`,
  `try {\nsynchronized (team) {\n${UPDATE}\nteam.add(h);\n}\n} catch (RuntimeException e) {\nh++;\n}`,
  `try {\nteam.add(h);\n} catch (RuntimeException e) {\nThread.yield();\n}`,
  `synchronized (team) {\nwhile (${IS_EARLY}) team.wait();\n${IN_ORDER}\nteam.notifyAll();\n}`,
  `synchronized (team) {\nsynchronized (team) {\nwhile (${IS_EARLY}) team.wait(50);\n}\n${IN_ORDER}\nteam.notifyAll();\n}`,
  `if (step < 2) {\nwhile (${IS_EARLY}) LockSupport.parkNanos(10_000);\n${IN_ORDER}\n}`,
  `team.lock.lock();\ntry {\n${UPDATE}\n} finally {\nteam.lock.unlock();\n}`,
  `team.permit.acquire();\n${UPDATE}\nteam.permit.release();`,
  `Team.TOTAL.getAndAdd(team.total, 0, h);\n${PAUSE}`,
  `long seen;\ndo {\nseen = (long) Team.TOTAL.getVolatile(team.total, 0);\n${PAUSE}
  } while (!Team.TOTAL.compareAndSet(team.total, 0, seen, seen + h));`,
];

function job(outer) {
  const name = outer.memberName('f');
  const weight = (rule) => (PURE.test(rule) ? 1 : 0);
  const s = outer.newMethod({
    variables: [{ name: 'step', type: 'int' }],
    style: { ...outer.style, weight },
    features: [],
  });
  // The object lives across the pause, in which another thread may collect.
  return member(
    name,
    java`static long ${name}(int p, ${TEAM} team) throws Throwable {\nlong q = round, h = p;
      for (int step = 0; step < 16; step++) {\nA kept = new A(step, FIXED);\nh = h * 31 + ${expression(s, 'long', 2)};
      ${s.random.pick(STEPS)}\nh += kept.intField;\n}\nreturn h;\n}`,
  );
}

function team(s) {
  if (s.repeats > 1) return undefined;
  s.method.cost += 400;
  const factory = s.style.release >= 21 && s.random.oneIn(3) ? 'Thread.ofVirtual().factory()' : 'Thread::new';
  const work = java`new ${TEAM}(${s.pick(2, 3)}).run(${factory}, ${NAME}::${job(s)})`;
  return java`if (round % 20 == ${s.random.below(20)}) ${observe(work)}`;
}

/** Handing a task to a pool asks for the carrier thread. */
function pooled(s) {
  if (s.repeats > 1) return undefined;
  s.method.cost += 400;
  return java`if (round % 4 == 0) ${observe('CompletableFuture.supplyAsync(() -> round).thenApply(x -> x * 3).join()')}`;
}

export const threads = { values: {}, statements: { team: [8, team], pooled: [1, pooled] } };
