import java.io.*;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.sql.*;
import java.util.*;

public class Keeper {
  /** Adds a row, forces it to the disk, and leaves the database open. */
  public static String addRow(String text) throws SQLException {
    Statement statement = DriverManager.getConnection("jdbc:h2:~/notes").createStatement();
    statement.execute("create table if not exists note(text varchar); insert into note values ('" + text + "')");
    statement.execute("checkpoint sync");
    List<String> rows = new ArrayList<>();
    for (ResultSet found = statement.executeQuery("select text from note"); found.next(); ) rows.add(found.getString(1));
    return rows.toString();
  }

  public static void writeSynchronously(String text) throws IOException {
    new RandomAccessFile("synced", "rws").writeBytes(text);
  }

  /** Gives the failure, and then shows that deleting makes room. */
  public static String fill() throws Exception {
    byte[] noise = new byte[1 << 18];
    String failure = "none";
    try (FileOutputStream out = new FileOutputStream("large")) {
      for (int count = 0; count < 200; count++) {
        new Random(count).nextBytes(noise);
        out.write(noise);
      }
      out.getChannel().force(true);
    } catch (IOException e) {
      failure = e.getMessage();
    }
    Files.delete(Path.of("large"));
    Files.writeString(Path.of("small"), "fits", StandardOpenOption.CREATE, StandardOpenOption.SYNC);
    return failure;
  }

  /** Prints some files, and writes through a mapping that nothing forces. */
  public static void main(String[] names) throws IOException {
    for (String name : names) System.out.println(Files.readString(Path.of(name)));
    try (FileChannel channel = new RandomAccessFile("mapped", "rw").getChannel()) {
      channel.map(FileChannel.MapMode.READ_WRITE, 0, 6).put("mapped".getBytes());
    }
  }
}
