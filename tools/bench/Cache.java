import java.util.*;

/**
 * A workload for collectors. `Cache MEGABYTES ROUNDS [full]` fills a least-recently-used map with that much, then
 * replaces a tenth of it in each round, amid short-lived garbage. With `full` a round is one `System.gc()` instead.
 */
public class Cache {
    record Value(long key, int[] data, String name) {}

    /** About what an entry takes, with its key and its value. */
    static final int ENTRY_BYTES = 220;

    public static void main(String[] args) {
        int capacity = Integer.parseInt(args[0]) * (1 << 20) / ENTRY_BYTES, rounds = Integer.parseInt(args[1]);
        boolean isFull = args.length > 2;
        List<Map<Long, Value>> shards = new ArrayList<>();
        for (int i = 0; i < 256; i++) shards.add(new LinkedHashMap<>(16, 0.75f, true));
        long sum = 0;
        for (long key = 0, end = capacity + (isFull ? 0L : capacity / 10L * rounds); key < end; key++) {
            Map<Long, Value> shard = shards.get((int) (key % 256));
            shard.put(key, new Value(key, new int[16], "value " + key));
            if (key >= capacity) shard.remove(shard.keySet().iterator().next());
            for (int i = 0; i < 4; i++) sum += Long.toString(key + i).hashCode();
        }
        for (int round = 0; isFull && round < rounds; round++) System.gc();
        System.out.println(sum + shards.get(0).size());
    }
}
