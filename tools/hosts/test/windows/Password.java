public class Password {
  public static void main(String[] args) {
    java.io.Console console = System.console();
    String name = console.readLine("name?");
    char[] password = console.readPassword("password?");
    console.printf("got:%s:%d:%c:%s%n", name, password.length, password[0], console.readLine("again?"));
  }
}
