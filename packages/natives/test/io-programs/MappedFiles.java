// test: {"modes": ["default"]}
import static java.nio.channels.FileChannel.MapMode.*;
import static java.nio.file.StandardOpenOption.*;

import java.nio.*;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;

/** Mappings whose file is cut short, mappings by the ten thousand, and hundreds of threads in `force`. */
public class MappedFiles {
    static final int SIZE = 10 << 20;
    static int sink;

    static void attempt(String name, Runnable access) throws Exception {
        try {
            access.run();
            Thread.sleep(1); // The error may come a little after the access.
            System.out.println(name + ": fine");
        } catch (InternalError e) {
            System.out.println(name + ": InternalError");
        }
    }

    static void cutShort(FileChannel.MapMode mode) throws Exception {
        Path path = Files.createFile(Path.of("cut " + mode));
        MappedByteBuffer buffer;
        try (FileChannel channel = FileChannel.open(path, READ, WRITE)) {
            channel.write(ByteBuffer.allocate(1), SIZE - 1);
            buffer = channel.map(mode, 0, SIZE);
        }
        if (mode != READ_ONLY) buffer.putInt(8, 42);
        new ProcessBuilder("truncate", "-s", "4096", path.toString()).start().waitFor();
        attempt(mode + " read", () -> sink = buffer.getInt(SIZE / 2));
        attempt(mode + " read again", () -> sink = buffer.getInt(SIZE / 2));
        attempt(mode + " copy", () -> buffer.get(0, new byte[SIZE]));
        if (mode != READ_ONLY) attempt(mode + " write", () -> buffer.putLong(SIZE - 8, 1));
        try (FileChannel other = FileChannel.open(Path.of("other"), CREATE, WRITE)) {
            other.write(buffer.slice(SIZE / 2, SIZE / 2));
        } catch (java.io.IOException e) {
            System.out.println(e);
        }
        attempt(mode + " the rest", () -> System.out.println(buffer.getInt(8)));
        try (FileChannel channel = FileChannel.open(path, WRITE)) {
            channel.write(ByteBuffer.allocate(4).putInt(0, 7), SIZE / 2);
        }
        attempt(mode + " grown", () -> System.out.println(buffer.getInt(SIZE / 2)));
    }

    public static void main(String[] args) throws Exception {
        for (var mode : List.of(READ_ONLY, READ_WRITE, PRIVATE)) cutShort(mode);

        try (FileChannel channel = FileChannel.open(Path.of("many"), CREATE, READ, WRITE)) {
            int count = 20_000;
            ByteBuffer numbers = ByteBuffer.allocate(count * 4);
            for (int i = 0; i < count; i++) numbers.putInt(i * 4, i);
            channel.write(numbers);
            List<MappedByteBuffer> all = new ArrayList<>();
            for (int i = 0; i < count; i++) all.add(channel.map(READ_ONLY, i * 4L, 4));
            int agreeing = 0;
            for (int i = 0; i < count; i++) if (all.get(i).getInt(0) == i) agreeing++;
            System.out.println(agreeing + " mappings agree");

            int threads = 300;
            var together = new CyclicBarrier(threads);
            List<Callable<Integer>> forces = new ArrayList<>();
            MappedByteBuffer journal = channel.map(READ_WRITE, 0, count * 4);
            for (int i = 0; i < threads; i++) {
                int at = i * 256;
                forces.add(() -> {
                    journal.putInt(at, 1);
                    together.await();
                    return journal.force(at, 4).getInt(at);
                });
            }
            var pool = Executors.newFixedThreadPool(threads);
            int forced = 0;
            for (var result : pool.invokeAll(forces)) forced += result.get();
            pool.shutdown();
            System.out.println(forced + " forced");
        }
    }
}
