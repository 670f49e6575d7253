/** Says hello. */
public class Greeting {
    /** {@return a greeting for {@code name}} */
    public static String of(String name) {
        return "Hello, " + name;
    }

    public static void main(String[] args) {
        System.out.println(of(System.getProperty("java.vm.name")));
    }
}
