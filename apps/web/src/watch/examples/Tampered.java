public class Tampered extends ClassLoader {
    static final byte ILOAD_1 = 0x1b;
    static final byte IADD = 0x60, FADD = 0x62;

    public static void main(String[] args) throws Exception {
        var in = getSystemResourceAsStream("Adder.class");
        byte[] file = in.readAllBytes();
        // Make add() treat its two ints as floats.
        for (int i = 1; i < file.length; i++) {
            if (file[i - 1] == ILOAD_1 && file[i] == IADD) {
                file[i] = FADD;
            }
        }
        Tampered loader = new Tampered();
        loader.defineClass("Adder", file, 0, file.length);
        System.out.println("Loaded, not yet verified.");
        Class.forName("Adder", true, loader);
    }
}

class Adder {
    static int add(int a, int b) {
        return a + b;
    }
}
