/** Does one thing with its standard streams. */
public class Streams {
    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "flood" -> {
                new Thread(() -> { try { Thread.sleep(200); new java.io.File("alive").createNewFile(); } catch (Exception e) {} }).start();
                System.out.write(new byte[1_000_000]);
                Runtime.getRuntime().halt(0);
            }
            case "fifo" -> {
                new Thread(() -> { try { Thread.sleep(200); new java.io.File("alive").createNewFile(); } catch (Exception e) {} }).start();
                try (var out = new java.io.FileOutputStream("fifo")) { out.write(new byte[1_000_000]); }
            }
            case "large read" -> {
                var main = Thread.currentThread();
                // Another thread can find this one in a native method only if that has let it run.
                new Thread(() -> {
                    while (java.util.Arrays.stream(main.getStackTrace()).limit(1).noneMatch(top -> top.getMethodName().equals("readBytes"))) Thread.yield();
                    System.out.println(true);
                    System.exit(0);
                }).start();
                var in = new java.io.FileInputStream("/dev/zero");
                for (byte[] bytes = new byte[8_000_000]; ; ) in.read(bytes);
            }
            case "channel" -> System.out.println(System.inheritedChannel());
            case "copy" -> System.in.transferTo(System.out);
            case "until closed" -> { while (!System.out.checkError()) System.out.println("y"); System.err.println("closed"); }
            case "leave a reader" -> {
                var reader = new Thread(() -> { try { System.in.read(); } catch (Exception e) {} });
                reader.setDaemon(true);
                reader.start();
                Thread.sleep(200);
                System.out.println("not blocked");
            }
            default -> System.out.println("got " + new String(System.console().readPassword("secret: ")) + System.console().readLine("name: "));
        }
    }
}
