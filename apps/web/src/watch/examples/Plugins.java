public class Plugins {
    public static void main(String[] args) throws Exception {
        // The compiler cannot check a name in a string.
        System.out.println(Class.forName("Exporter"));
        System.out.println(Class.forName("Importer"));
    }
}

class Exporter {}
