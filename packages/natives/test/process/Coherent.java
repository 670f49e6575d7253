import static java.nio.channels.FileChannel.MapMode.*;
import static java.nio.file.StandardOpenOption.*;

import java.lang.reflect.Field;
import java.nio.*;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.*;

/** The mappings of one file agree with each other, and with its reads and writes. */
public class Coherent {
    static Path folder;

    record View(MappedByteBuffer buffer, int position) {}

    static sun.misc.Unsafe unsafe() throws Exception {
        Field field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        return (sun.misc.Unsafe) field.get(null);
    }

    static void atRandom(int seed) throws Exception {
        Random random = new Random(seed);
        Path path = folder.resolve("random" + seed);
        byte[] model = new byte[1 << 18];
        List<View> views = new ArrayList<>();
        int size = 1000, wrong = 0;
        try (FileChannel one = FileChannel.open(path, CREATE, READ, WRITE); FileChannel two = FileChannel.open(path, READ, WRITE)) {
            one.write(ByteBuffer.allocate(size));
            for (int step = 0; step < 600; step++) {
                FileChannel channel = random.nextBoolean() ? one : two;
                int at = random.nextInt(size), choice = random.nextInt(20);
                View view = views.isEmpty() ? null : views.get(random.nextInt(views.size()));
                if (view == null || choice == 0) {
                    boolean writes = random.nextBoolean();
                    int from = random.nextBoolean() ? 0 : at;
                    int length = 1 + random.nextInt((writes ? Math.min(2 * size, model.length) : size) - from);
                    views.add(new View(channel.map(writes ? READ_WRITE : READ_ONLY, from, length), from));
                    if (random.nextBoolean()) views.add(new View(channel.map(READ_ONLY, from, length), from));
                    size = Math.max(size, from + length);
                } else if (choice < 3) {
                    unsafe().invokeCleaner(views.remove(random.nextInt(views.size())).buffer);
                } else if (choice < 5) {
                    channel.write(ByteBuffer.wrap(new byte[] {model[at] = (byte) step}), at);
                } else if (choice < 7) {
                    ByteBuffer bytes = ByteBuffer.allocate(size - at);
                    channel.read(bytes, at);
                    if (!bytes.flip().equals(ByteBuffer.wrap(model, at, size - at))) wrong++;
                } else if (!view.buffer.isReadOnly()) {
                    int index = random.nextInt(view.buffer.limit());
                    view.buffer.put(index, model[view.position + index] = (byte) random.nextInt());
                }
                for (View each : views) {
                    if (!each.buffer.equals(ByteBuffer.wrap(model, each.position, each.buffer.limit()))) wrong++;
                }
            }
        }
        System.out.println(wrong + " wrong of " + size + ", " + Arrays.equals(Files.readAllBytes(path), Arrays.copyOf(model, size)));
    }

    /** A system may give a new file the number of one that has been deleted. */
    static void deleted() throws Exception {
        MappedByteBuffer old;
        try (FileChannel channel = FileChannel.open(Files.writeString(folder.resolve("old"), "old"))) {
            old = channel.map(READ_ONLY, 0, 3);
        }
        Files.delete(folder.resolve("old"));
        Files.writeString(folder.resolve("new"), "new");
        System.out.println((char) old.get(0));
    }

    /** The room that a mapping keeps for its file to grow in is given up for anything else. */
    static void crowded() throws Exception {
        try (FileChannel channel = FileChannel.open(folder.resolve("crowded"), CREATE, READ, WRITE)) {
            MappedByteBuffer small = channel.map(READ_WRITE, 8192, 8);
            small.putLong(0, 7);
            var unsafe = unsafe();
            long[] blocks = new long[115];
            for (int i = 0; i < blocks.length; i++) blocks[i] = unsafe.allocateMemory(8 << 20);
            System.out.println(channel.map(READ_ONLY, 8192, 8).getLong(0) + " " + small.force().getLong(0));
            for (long block : blocks) unsafe.freeMemory(block);
        }
    }

    public static void main(String[] args) throws Exception {
        folder = Path.of(args[0]);
        for (int seed = 0; seed < 2; seed++) atRandom(seed);
        deleted();
        crowded();
    }
}
