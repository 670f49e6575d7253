import java.util.concurrent.*;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;

/** Pools, futures and virtual threads. */
public class Tasks implements LongSupplier {
    public long getAsLong() {
        LongAdder total = new LongAdder();
        try (ExecutorService pool = Executors.newFixedThreadPool(4); ExecutorService virtual = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 5000; i++) {
                int n = i;
                CompletableFuture.supplyAsync(() -> n * 2L, pool).thenAccept(total::add);
                virtual.execute(() -> {
                    Thread.yield();
                    total.increment();
                });
            }
        }
        return total.sum() + LongStream.range(0, 1_000_000).parallel().filter(n -> n % 3 == 0).sum();
    }
}
