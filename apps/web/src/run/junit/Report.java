package tazza.junit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Prints a line for each test. Its arguments are the drivers' names, with commas between, and then the classes. */
public final class Report {
    interface Driver {
        void run(List<Class<?>> classes, Report report) throws Exception;
    }

    private static final Pattern FRAMEWORK = Pattern.compile("(org\\.junit|junit|org\\.hamcrest|tazza\\.junit)\\..*");
    private static final Pattern LIBRARY = Pattern.compile("(java|jdk|sun)\\..*");
    private static final int MOST_FRAMES = 20;
    private static final int RED = 31, GREEN = 32, YELLOW = 33;

    private int passed, failed, skipped;

    public static void main(String[] args) throws Exception {
        List<Class<?>> classes = new ArrayList<>();
        for (String name : Arrays.copyOfRange(args, 1, args.length)) {
            Class<?> type = Class.forName(name, false, Report.class.getClassLoader());
            if (type.getCanonicalName() != null) classes.add(type);
        }
        Report report = new Report();
        for (String name : args[0].split(",")) {
            ((Driver) Class.forName("tazza.junit." + name).getDeclaredConstructor().newInstance()).run(classes, report);
        }
        // A test may have left a thread behind.
        System.exit(report.sumUp() ? 0 : 1);
    }

    void pass(String name) {
        passed++;
        print(GREEN, "✔", name);
    }

    void skip(String name, String reason) {
        skipped++;
        print(YELLOW, "-", name + " was skipped" + (reason == null || reason.isEmpty() ? "" : ": " + reason));
    }

    void fail(String name, Throwable problem) {
        failed++;
        print(RED, "✘", name);
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Throwable cause = problem; cause != null && seen.add(cause); cause = cause.getCause()) {
            System.out.print(((cause == problem ? "" : "Caused by: ") + cause).indent(4));
            for (StackTraceElement frame : ownFrames(cause)) System.out.println("        at " + frame);
        }
    }

    /** From where it was thrown, down to the test. */
    private static List<StackTraceElement> ownFrames(Throwable problem) {
        List<StackTraceElement> frames = new ArrayList<>(List.of(problem.getStackTrace()));
        frames.removeIf(frame -> FRAMEWORK.matcher(frame.getClassName()).matches());
        int end = frames.size();
        while (end > 0 && LIBRARY.matcher(frames.get(end - 1).getClassName()).matches()) end--;
        return frames.subList(0, Math.min(end, MOST_FRAMES));
    }

    private boolean sumUp() {
        boolean isOk = failed == 0 && passed + skipped > 0;
        String counts = passed + " passed, " + failed + " failed" + (skipped > 0 ? ", " + skipped + " skipped" : "");
        System.out.println();
        print(isOk ? GREEN : RED, "Tests:", passed + failed + skipped == 0 ? "JUnit found none" : counts);
        return isOk;
    }

    private static void print(int colour, String mark, String text) {
        System.out.println("\033[" + colour + "m" + mark + "\033[0m " + text);
    }
}
