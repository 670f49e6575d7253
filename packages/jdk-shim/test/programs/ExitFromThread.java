// test: {"status": 42, "modes": ["default", "stress"]}
/** System.exit runs the hooks but no finally block, and a hook may halt with another status. */
public class ExitFromThread {
    public static void main(String[] args) throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            System.out.println("hook");
            Runtime.getRuntime().halt(42);
        }));
        new Thread(() -> {
            try {
                System.exit(3);
            } finally {
                System.out.println("finally");
            }
        }).start();
        Thread.currentThread().join();
    }
}
