import java.io.IOException;

public class Future extends ClassLoader {
    public static void main(String[] args) throws IOException {
        byte[] file = Future.class.getResourceAsStream("Library.class").readAllBytes();
        // Bytes 6 and 7 are the major version: 44 more than the release that it needs.
        System.out.println("Library was compiled for Java " + (file[7] - 44));
        file[7] = 44 + 55;
        new Future().defineClass("Library", file, 0, file.length);
    }
}

class Library {}
