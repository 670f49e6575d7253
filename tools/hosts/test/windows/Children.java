// Where Tazza goes further than HotSpot, which knows no PATHEXT and hands a batch file's arguments to cmd.exe as they are.
import java.io.*;
import java.nio.file.*;

public class Children {
  static void run(String... command) throws Exception {
    try {
      Process child = new ProcessBuilder(command).redirectErrorStream(true).start();
      System.out.println(new String(child.getInputStream().readAllBytes()).strip() + " " + child.waitFor());
    } catch (IOException e) {
      System.out.println(e.getCause().getMessage());
    }
  }

  public static void main(String[] args) throws Exception {
    Files.writeString(Path.of("first.cmd"), "@echo %1\r\n");
    run(".\\first", "plain");
    run("first", "not from the working directory");
    run("first.cmd", "a&mkdir,made");
    run("first.cmd", "a|b>made");
    run("first.cmd", "a\nmkdir made");
    System.out.println(Files.exists(Path.of("made")));
    run(System.getProperty("java.home") + "\\bin\\java.exe", "Echo.java", "a b", "100%", "x&y");
  }
}
