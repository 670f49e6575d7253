// Natives that compiled code calls with no frame: they see its monitors, and get a frame when they throw or pause.
import java.lang.reflect.Array;
import java.util.zip.CRC32;

public class DirectCalls {
    static final int ROUNDS = 60_000;

    static int holdsAndNotifies(Object lock) {
        synchronized (lock) {
            lock.notify();
            if (!Thread.holdsLock(lock)) return 0;
        }
        return Thread.holdsLock(lock) ? 0 : 1;
    }

    static long element(Object array, int index) {
        try {
            return Array.getLong(array, index);
        } catch (RuntimeException e) {
            StackTraceElement[] trace = e.getStackTrace();
            System.out.println(e + " in " + trace[0].getMethodName() + ", from " + trace[1].getMethodName());
            return -1;
        }
    }

    static long checksum(byte[] bytes, int length) {
        CRC32 crc = new CRC32();
        crc.update(bytes, 0, length);
        crc.update(length);
        return crc.getValue();
    }

    public static void main(String[] args) {
        long[] longs = {1L << 40, -3};
        byte[] bytes = new byte[5 << 20];
        for (int i = 0; i < bytes.length; i += 7) bytes[i] = (byte) i;
        long held = 0, elements = 0, checksums = 0, names = 0;
        for (int i = 1; i <= ROUNDS; i++) {
            boolean isRare = i % (ROUNDS / 3) == 0;
            held += holdsAndNotifies(new Object());
            elements += element(isRare && i < ROUNDS ? null : longs, isRare ? 2 : i & 1);
            checksums += checksum(bytes, isRare ? bytes.length : i & 15);
            names += System.mapLibraryName("z").length();
        }
        System.out.println(held + " " + elements + " " + checksums + " " + names);
    }
}
