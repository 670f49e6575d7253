/** Main classes for the launcher, good and bad. */
public class Mains {
    public static class Echo {
        public static void main(String[] args) { System.out.println(String.join("|", args)); }
    }

    public static class Inherited extends Echo {
        static { System.out.println("initialized"); }
    }

    public static class None { }

    public static class Instance {
        public void main(String[] args) { System.out.println("instance " + args.length); }
    }

    public static class NoParameter {
        static void main() { System.out.println("no parameter"); }
    }

    public interface Default {
        default void main() { System.out.println("default"); }
    }

    public static class FromDefault implements Default { }

    public static class BadInitializer {
        static int value = Integer.parseInt("x");

        public static void main(String[] args) { }
    }

    public static class Failing {
        public static void main(String[] args) { fail(args.length == 0 ? null : args, 5); }

        static int fail(String[] array, int depth) { return depth == 0 ? array.length : fail(array, depth - 1); }
    }
}
