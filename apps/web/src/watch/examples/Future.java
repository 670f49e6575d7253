public class Future extends ClassLoader {
    public static void main(String[] args) throws Exception {
        var in = getSystemResourceAsStream("Library.class");
        byte[] file = in.readAllBytes();
        // Bytes 6 and 7 are the major version, which
        // is 44 more than the release of Java.
        System.out.println("For Java " + (file[7] - 44));
        file[7] = 44 + 55;
        Future loader = new Future();
        loader.defineClass("Library", file, 0, file.length);
    }
}

class Library {}
