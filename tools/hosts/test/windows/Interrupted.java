public class Interrupted {
  public static void main(String[] args) throws Exception {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
    System.out.println("ready:é€Ж");
    Thread.sleep(200_000);
  }
}
