import java.io.*;
import java.util.concurrent.*;

/** C that waits for the first time after many quick calls, while the thread that it waits for needs a turn; and its descriptors. */
public class Blocking {
    static { System.loadLibrary("blocking"); }

    static final int NOT_AT_ALL = 0, IN_THE_KERNEL = 1, SPINNING = 2, FOR_THE_LOCK = 3;

    static native void setFlag(int value);
    static native boolean isWaiting();
    static native int await(int how);
    static native int hold(boolean isHeld);
    public static native int nap(int milliseconds);
    static native boolean blocksSigterm();
    static native int writeTo(FileDescriptor descriptor);
    static native void duplicate(FileDescriptor from, FileDescriptor to);

    static void shareDescriptors() throws Exception {
        RandomAccessFile file = new RandomAccessFile("shared", "rw");
        file.writeBytes("........");
        file.seek(2);
        writeTo(file.getFD());
        file.writeBytes("J");
        FileDescriptor copy = new FileDescriptor();
        duplicate(file.getFD(), copy);
        try (var out = new FileOutputStream(copy)) { out.write('D'); }
        long position = file.getFilePointer();
        file.seek(0);
        System.out.print(position + " " + file.readLine() + " ");
        file.close();
        System.out.println(writeTo(file.getFD()) + " " + writeTo(FileDescriptor.out));
    }

    static Future<Integer> startWaiting(int how) throws Exception {
        setFlag(0);
        FutureTask<Integer> task = new FutureTask<>(() -> {
            for (int i = 0; i < 5000; i++) await(NOT_AT_ALL);
            return await(how);
        });
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
        while (!isWaiting()) Thread.sleep(1);
        Thread.sleep(20);
        return task;
    }

    public static void main(String[] args) throws Exception {
        for (int how : new int[] {IN_THE_KERNEL, SPINNING, FOR_THE_LOCK}) {
            hold(true);
            Future<Integer> count = startWaiting(how);
            System.gc();
            System.out.print(count.isDone() + " " + hold(false) + " ");
            setFlag(2);
            System.out.println(count.get() + " " + await(NOT_AT_ALL));
        }
        shareDescriptors();
        System.out.println(nap(30) + " " + blocksSigterm());
        System.out.println(new ProcessBuilder("sh", "-c", "kill -TERM $$; exit 1").start().waitFor());

        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            System.out.println("terminated");
            Runtime.getRuntime().halt(0);
        }));
        new ProcessBuilder("sh", "-c", "sleep 0.1; kill -TERM " + ProcessHandle.current().pid()).start();
        for (;;) await(SPINNING);
    }
}
