public class Echo {
  public static void main(String[] args) {
    System.out.println(java.util.List.of(args));
  }
}
