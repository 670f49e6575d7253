// test: {"modes": ["default", "stress"], "ownProcess": true}
import java.io.*;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import sun.misc.Signal;

/** Child processes, their streams and their handles, named pipes and signals. */
public class ChildProcesses {
    interface Check { Object run() throws Exception; }

    static void show(String label, Check check) {
        Object result;
        try { result = check.run(); } catch (Exception e) { result = e; }
        // Updates of one release word a failure to start in two ways.
        System.out.println(label + ": " + String.valueOf(result).replaceFirst("Exec failed, error: (\\d+) \\((.*)\\) ", "error=$1, $2"));
    }

    static ProcessBuilder shell(String script) { return new ProcessBuilder("sh", "-c", script); }

    static String outcome(Process process) throws Exception {
        return new String(process.getInputStream().readAllBytes()).replace('\n', '|') + process.waitFor();
    }

    public static void main(String[] args) throws Exception {
        show("merged", () -> outcome(shell("echo é > /dev/stdout; echo b >&2; echo c; exit 3").redirectErrorStream(true).start()));
        show("after the exit", () -> { Process process = shell("echo kept").start(); process.waitFor(); return outcome(process); });
        show("no program", () -> new ProcessBuilder("no-such-program").start());
        show("no folder", () -> shell("").directory(new File("none")).start());
        Files.writeString(Path.of("script"), "echo \"$1\"");
        show("not executable", () -> new ProcessBuilder("./script").start());
        new File("script").setExecutable(true);
        show("no interpreter line", () -> outcome(new ProcessBuilder("./script", "a  b").start()));
        var bare = new ProcessBuilder("env");
        bare.environment().clear();
        bare.environment().put("A", "b=c");
        show("environment", () -> outcome(bare.start()));
        var pipeline = ProcessBuilder.startPipeline(List.of(shell("seq 30000"), shell("sort -r"), shell("tail -n 1")));
        show("pipeline", () -> outcome(pipeline.get(2)) + pipeline.get(1).waitFor() + pipeline.get(0).waitFor());
        shell("echo one").redirectOutput(new File("log")).start().waitFor();
        shell("cat; echo two").redirectInput(new File("script")).redirectOutput(Redirect.appendTo(new File("log"))).start().waitFor();
        show("files", () -> Files.readAllLines(Path.of("log")));
        shell("echo inherited").inheritIO().start().waitFor();

        Process cat = new ProcessBuilder("cat").start();
        var echoed = CompletableFuture.supplyAsync(() -> { try { return cat.getInputStream().readNBytes(1_000_000).length; } catch (IOException e) { return -1; } });
        cat.getOutputStream().write(new byte[1_000_000]);
        cat.getOutputStream().flush();
        show("full pipes", echoed::get);
        show("handle", () -> List.of(cat.toHandle().parent().get().equals(ProcessHandle.current()), ProcessHandle.current().children().anyMatch(cat.toHandle()::equals), cat.info().command().get().endsWith("cat"), cat.waitFor(10, TimeUnit.MILLISECONDS)));
        cat.toHandle().destroy();
        show("destroyed", () -> cat.onExit().get().exitValue());
        Process deaf = shell("exec <&-; echo; exec sleep 60").start();
        deaf.getInputStream().read();
        show("broken pipe", () -> { deaf.getOutputStream().write(1); deaf.getOutputStream().flush(); return null; });
        show("killed", () -> deaf.destroyForcibly().waitFor());

        shell("mkfifo fifo").start().waitFor();
        var writer = CompletableFuture.runAsync(() -> { try (var out = new FileOutputStream("fifo")) { out.write("through".getBytes()); } catch (IOException e) { throw new UncheckedIOException(e); } });
        try (var in = new BufferedReader(new FileReader("fifo"))) { show("named pipe", () -> in.readLine() + writer.get()); }

        var caught = new LinkedBlockingQueue<Signal>();
        Signal.handle(new Signal("WINCH"), caught::add);
        shell("kill -WINCH " + ProcessHandle.current().pid()).start().waitFor();
        show("sent", caught::take);
        Signal.raise(new Signal("WINCH"));
        show("raised", caught::take);
        show("reserved", () -> Signal.handle(new Signal("KILL"), caught::add));
        show("unknown", () -> new Signal("NONE"));
    }
}
