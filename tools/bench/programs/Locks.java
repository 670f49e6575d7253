import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;

/** Thread-safe classes, used by one thread. */
public class Locks implements LongSupplier {
    static final ThreadLocal<int[]> LOCAL = ThreadLocal.withInitial(() -> new int[1]);

    public long getAsLong() {
        Map<Integer, Integer> table = new Hashtable<>(), map = new ConcurrentHashMap<>();
        AtomicLong total = new AtomicLong();
        ReentrantLock lock = new ReentrantLock();
        LOCAL.get()[0] = 0;
        for (int i = 0; i < 200_000; i++) {
            Stack<Integer> stack = new Stack<>();
            stack.push(i & 127);
            total.addAndGet(new StringBuffer().append('#').append(stack.pop()).length());
            table.merge(i & 1023, 1, Integer::sum);
            map.merge(i & 1023, 1, Integer::sum);
            lock.lock();
            try {
                LOCAL.get()[0]++;
            } finally {
                lock.unlock();
            }
        }
        return total.get() + table.get(5) + map.get(6) + LOCAL.get()[0];
    }
}
