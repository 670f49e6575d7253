import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.*;
import java.nio.file.Path;
import java.util.*;

/** The foreign function API, in the part that releases 21 and 25 share. */
public class Foreign {
    static final MemoryLayout MIXED = MemoryLayout.structLayout(JAVA_INT, JAVA_FLOAT, JAVA_DOUBLE);
    static final MemoryLayout POINT = MemoryLayout.structLayout(JAVA_DOUBLE, JAVA_DOUBLE);
    static final MemoryLayout LARGE = MemoryLayout.structLayout(MemoryLayout.sequenceLayout(5, JAVA_LONG));
    static final Arena arena = Arena.ofAuto();
    /** Made before there is a linker. */
    static final MemorySegment early = text("early bird");
    static final Linker linker = Linker.nativeLinker();
    static SymbolLookup lookup = linker.defaultLookup();
    static Thread foreignThread;

    static MemorySegment text(String text) {
        byte[] bytes = text.getBytes();
        return arena.allocate(bytes.length + 1).copyFrom(MemorySegment.ofArray(bytes));
    }

    static String read(MemorySegment segment, int length) { return new String(segment.asSlice(0, length).toArray(JAVA_BYTE)); }

    static MethodHandle down(String name, FunctionDescriptor type, Linker.Option... options) {
        return linker.downcallHandle(lookup.find(name).orElseThrow(), type, options);
    }

    static MemorySegment up(String name, FunctionDescriptor type) throws Exception {
        return linker.upcallStub(MethodHandles.lookup().findStatic(Foreign.class, name, type.toMethodType()), type, arena);
    }

    static void show(Object... values) { System.out.println(Arrays.deepToString(values)); }

    static int compare(MemorySegment a, MemorySegment b) { return Integer.compare(a.get(JAVA_INT, 0), b.get(JAVA_INT, 0)); }

    static MemorySegment move(MemorySegment point, byte by) {
        return arena.allocate(POINT).copyFrom(MemorySegment.ofArray(new double[] {point.get(JAVA_DOUBLE, 8) + by, point.get(JAVA_DOUBLE, 0)}));
    }

    static MemorySegment sum(MemorySegment large) {
        MemorySegment result = arena.allocate(LARGE);
        result.set(JAVA_LONG, 0, Arrays.stream(large.toArray(JAVA_LONG)).sum());
        return result;
    }

    static void called(int number) {
        show(number, Thread.currentThread().isDaemon(), foreignThread == Thread.currentThread());
        foreignThread = Thread.currentThread();
    }

    public static void main(String[] args) throws Throwable {
        show(down("strlen", FunctionDescriptor.of(JAVA_LONG, ADDRESS)).invoke(early), lookup.find("no such function"));
        show("in the locale", down("mbstowcs", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, ADDRESS, JAVA_LONG)).invoke(0L, text("t\u00e9st"), 0L));
        show(down("ldexpf", FunctionDescriptor.of(JAVA_FLOAT, JAVA_FLOAT, JAVA_INT)).invoke(1.5f, -2));

        int[] numbers = new Random(1).ints(3000).toArray();
        MemorySegment array = arena.allocate(4L * numbers.length, 4).copyFrom(MemorySegment.ofArray(numbers));
        AddressLayout element = ADDRESS.withTargetLayout(JAVA_INT);
        down("qsort", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS))
                .invoke(array, (long) numbers.length, 4L, up("compare", FunctionDescriptor.of(JAVA_INT, element, element)));
        Arrays.sort(numbers);
        show("sorted", Arrays.equals(numbers, array.toArray(JAVA_INT)));

        MemorySegment block = ((MemorySegment) down("malloc", FunctionDescriptor.of(ADDRESS, JAVA_LONG)).invoke(200_000L)).reinterpret(200_000);
        var format = FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_LONG, ADDRESS, JAVA_DOUBLE, ADDRESS, JAVA_INT, JAVA_LONG, JAVA_INT);
        int length = (int) down("snprintf", format, Linker.Option.firstVariadicArg(3))
                .invoke(block.fill((byte) 1), 100L, text("%.2f %s %d %ld %c"), 2.5, early, -1, 1L << 40, (int) 'x');
        block.set(JAVA_SHORT.withOrder(java.nio.ByteOrder.BIG_ENDIAN), 0, (short) 0x333a);
        show(read(block, length), block.get(JAVA_LONG, 199_992), block.asByteBuffer().getInt(4), block.mismatch(early));
        down("free", FunctionDescriptor.ofVoid(ADDRESS)).invoke(block);

        MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
        var open = down("open", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT), Linker.Option.captureCallState("errno"));
        show(open.invoke(state, text("/no/such/file"), 0), state.get(JAVA_INT, 0));
        var quotient = (MemorySegment) down("ldiv", FunctionDescriptor.of(MemoryLayout.structLayout(JAVA_LONG, JAVA_LONG), JAVA_LONG, JAVA_LONG))
                .invoke(arena, -17L, 5L);
        show(quotient.toArray(JAVA_LONG));
        blocking();
        if (Runtime.version().feature() > 21) onHeap();

        try (Arena own = Arena.ofConfined()) {
            lookup = SymbolLookup.libraryLookup(Path.of(System.getProperty("java.library.path"), "libforeign.so"), own);
            structures();
        }
        try { SymbolLookup.libraryLookup("libabsent.so", arena); } catch (IllegalArgumentException e) { show(e); }
        System.loadLibrary("foreign");
        show(SymbolLookup.loaderLookup().find("viaPoint").isPresent());
    }

    static void blocking() throws Throwable {
        MemorySegment pipe = arena.allocate(8, 4), received = arena.allocate(5);
        down("pipe", FunctionDescriptor.of(JAVA_INT, ADDRESS)).invoke(pipe);
        var transfer = FunctionDescriptor.of(JAVA_LONG, JAVA_INT, ADDRESS, JAVA_LONG);
        MethodHandle read = down("read", transfer), write = down("write", transfer);
        new Thread(() -> {
            try {
                Thread.sleep(50);
                write.invoke(pipe.get(JAVA_INT, 4), early, 5L);
            } catch (Throwable e) {
                throw new AssertionError(e);
            }
        }).start();
        show(read.invoke(pipe.get(JAVA_INT, 0), received, 5L), read(received, 5));
    }

    static void onHeap() throws Throwable {
        var critical = (Linker.Option) Linker.Option.class.getMethod("critical", boolean.class).invoke(null, true);
        byte[] bytes = new byte[8];
        down("memcpy", FunctionDescriptor.ofVoid(ADDRESS, ADDRESS, JAVA_LONG), critical).invoke(MemorySegment.ofArray(bytes).asSlice(2), early, 3L);
        show(bytes);
    }

    static void structures() throws Throwable {
        MemorySegment mixed = arena.allocate(MIXED);
        mixed.set(JAVA_INT, 0, -2);
        mixed.set(JAVA_FLOAT, 4, 0.5f);
        mixed.set(JAVA_DOUBLE, 8, 1e100);
        mixed = (MemorySegment) down("scaleMixed", FunctionDescriptor.of(MIXED, MIXED, JAVA_INT)).invoke(arena, mixed, 3);
        show(mixed.get(JAVA_INT, 0), mixed.get(JAVA_FLOAT, 4), mixed.get(JAVA_DOUBLE, 8));
        MemorySegment large = arena.allocate(LARGE).copyFrom(MemorySegment.ofArray(new long[] {1, 2, 3, 4, -5}));
        show(((MemorySegment) down("reverseLarge", FunctionDescriptor.of(LARGE, LARGE)).invoke(arena, large)).toArray(JAVA_LONG));
        show(down("viaPoint", FunctionDescriptor.of(JAVA_DOUBLE, ADDRESS, JAVA_DOUBLE, JAVA_DOUBLE))
                .invoke(up("move", FunctionDescriptor.of(POINT, POINT, JAVA_BYTE)), 1.5, 20.0));
        show(down("viaLarge", FunctionDescriptor.of(JAVA_LONG, ADDRESS)).invoke(up("sum", FunctionDescriptor.of(LARGE, LARGE))));
        down("onThread", FunctionDescriptor.ofVoid(ADDRESS)).invoke(up("called", FunctionDescriptor.ofVoid(JAVA_INT)));
        foreignThread.join();
    }
}
