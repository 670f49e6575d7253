/** Breaks the rule of JNI that its argument names. */
public class Misuse {
    static int number;

    static native void keep(Object object);
    static native void staleLocal();
    static native void wrongThread();
    static native void wrongField();
    static native void fatal();
    static native void crash();
    static native void overrun();
    static native void careless(Runnable action);
    static native void fillAround(int[] array, Runnable action);
    static native void absent(int[] argument);

    static void loadCrashing() { System.loadLibrary("constructor"); }

    static void callInCriticalRegion() {
        int[] array = new int[2];
        fillAround(array, () -> {
            System.gc();
            for (int i = 0; i < 100; i++) keep(new byte[1000]);
        });
        System.out.println(array[0] + " " + array[1]);
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("misuse");
        keep(args);
        switch (args[0]) {
            case "careless" -> careless(() -> {});
            case "absent" -> absent(null);
            case "wrongThread" -> new Thread(Misuse::wrongThread).start();
            default -> Misuse.class.getDeclaredMethod(args[0]).invoke(null);
        }
    }
}
