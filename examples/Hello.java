public class Hello {
    public static void main(String[] args) {
        String name = args.length > 0 ? String.join(" ", args) : "world";
        System.out.println("Hello, " + name + "!");
        System.out.println("Java " + Runtime.version().feature() + " on " + System.getProperty("java.vm.name"));
    }
}
