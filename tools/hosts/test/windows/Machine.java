// Owners, locks and processes, for which Tazza asks Windows through koffi. Machine.txt is what HotSpot 24 for Windows
// prints under Wine.
import static java.nio.file.StandardOpenOption.*;
import static java.nio.file.attribute.AclEntryPermission.*;

import java.nio.channels.*;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.time.Instant;
import java.util.*;
import java.util.concurrent.*;

public class Machine {
  static String node;

  static void show(String name, Callable<Object> action) {
    Object result;
    try {
      result = action.call();
    } catch (Exception e) {
      result = e.getClass().getSimpleName();
    }
    System.out.println(name + ": " + result);
  }

  static String output(String script) throws Exception {
    Process child = new ProcessBuilder(node, "-e", script).redirectErrorStream(true).start();
    return new String(child.getInputStream().readAllBytes()).strip();
  }

  static void owners() throws Exception {
    Path file = Files.createFile(Path.of("owned"));
    var accounts = file.getFileSystem().getUserPrincipalLookupService();
    UserPrincipal owner = Files.getOwner(file), user = accounts.lookupPrincipalByName(System.getProperty("user.name"));
    show("owner", () -> accounts.lookupPrincipalByName(owner.getName()).equals(owner) + " " + Files.setOwner(file, owner));
    show("no owner", () -> Files.getOwner(Path.of("none")));
    show("no account", () -> accounts.lookupPrincipalByName("no such user"));
    var entry = AclEntry.newBuilder().setType(AclEntryType.ALLOW).setPrincipal(user);
    List<AclEntry> acl = List.of(entry.setPermissions(READ_DATA, READ_ATTRIBUTES, READ_ACL, DELETE, SYNCHRONIZE).build());
    var attribute = new FileAttribute<List<AclEntry>>() {
      public String name() { return "acl:acl"; }
      public List<AclEntry> value() { return acl; }
    };
    Files.setAttribute(file, "acl:acl", acl);
    for (Path path : List.of(file, Files.createFile(Path.of("private file"), attribute), Files.createDirectory(Path.of("private"), attribute))) {
      // Wine keeps only what a mode of Unix can say, and adds an entry for the system.
      var entries = Files.getFileAttributeView(path, AclFileAttributeView.class).getAcl().stream()
          .filter(found -> found.principal().equals(user) && found.type() == AclEntryType.ALLOW);
      show("list of " + path, () -> entries.map(AclEntry::permissions).map(all -> all.contains(READ_DATA) + " " + all.contains(WRITE_DATA)).toList());
    }
  }

  static void locks() throws Exception {
    String script = """
        const lock = require('koffi').load('kernel32').func('bool LockFile(intptr_t, int, int, int, int)');
        const file = require('koffi').load(null).func('intptr_t uv_get_osfhandle(int)')(fs.openSync('locked', 'r+'));
        console.log(lock(file, 9, 0, 1, 0), lock(file, 10, 0, 1, 0))""";
    try (FileChannel channel = FileChannel.open(Path.of("locked"), CREATE, READ, WRITE)) {
      try (FileLock lock = channel.lock(0, 10, false)) {
        show("another program locks", () -> output(script));
      }
      show("once released", () -> output(script));
    }
  }

  static void processes() throws Exception {
    show("order", () -> output("for (const fd of [1, 2, 1, 2]) fs.writeSync(fd, String(fd))"));
    Process child = new ProcessBuilder(node, "-e", "process.stdin.resume()").start();
    ProcessHandle self = ProcessHandle.current();
    ProcessHandle found = ProcessHandle.allProcesses().filter(other -> other.pid() == child.pid()).findAny().orElseThrow();
    ProcessHandle.Info info = found.info();
    show("family", () -> found.parent().orElseThrow().equals(self) + " " + self.children().anyMatch(found::equals));
    show("command", () -> Path.of(info.command().orElseThrow()).getFileName() + " " + info.user().equals(self.info().user()));
    show("user", () -> info.user().orElseThrow().endsWith("\\" + System.getProperty("user.name")));
    show("times", () -> info.startInstant().orElseThrow().isAfter(Instant.now().minusSeconds(3600)) + " " + info.totalCpuDuration().isPresent());
    show("ended", () -> found.destroy() + " " + child.waitFor() + " " + found.onExit().get().isAlive());

    String daemon = "const wait = () => { try { process.kill(%d, 0); setTimeout(wait, 50) } catch { fs.writeFileSync('outlived', '') } }; wait()";
    new ProcessBuilder(node, "-e", daemon.formatted(self.pid())).start();
  }

  public static void main(String[] args) throws Exception {
    node = args[0];
    owners();
    locks();
    processes();
  }
}
