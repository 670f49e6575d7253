// The programs that are compiled and run to learn which parts of the class library belong together.

const PLAIN = `
public class Plain {
    public static void main(String[] args) {
        System.out.println("Hello");
    }
}`;

const HELLO = `
package app;

public class Hello {
    public static void main(String[] args) {
        Runnable greet = () -> System.out.println("Hello, " + args.length);
        greet.run();
    }
}`;

/** The most common things come first. What is found by name, such as a provider, is in no list of packages. */
const COMMON = `
import java.io.*;
import java.nio.file.*;
import java.time.*;
import java.time.format.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.jar.*;
import java.util.stream.*;

public class Common {
    record Point(int x, double y) {}
    enum Suit { CLUBS, HEARTS }

    public static void main(String[] args) throws Exception {
        System.out.println(List.of(1, 2).stream().sorted(Comparator.comparing(n -> -n)).map(n -> "" + n).toList());
        System.out.printf("%d %s %.2f%n", 1, new Point(1, 2), new Random().nextDouble());
        Files.write(Path.of("lines"), Files.readAllLines(Path.of("Hello.java")));
        switch (Suit.valueOf("CLUBS")) {
            case CLUBS -> System.out.printf("%s %,.2f %tc%n", new Point(1, 2), new Scanner("1").nextDouble(), new Date());
            default -> throw new AssertionError();
        }
        System.out.println(Stream.of("a", "b").collect(Collectors.groupingBy(String::length)));
        System.out.println(LocalDate.now() + " " + new java.math.BigDecimal("1.5").pow(2));
        if (args.length == 0) return;
        System.out.println(ZonedDateTime.now().format(DateTimeFormatter.ofLocalizedDateTime(FormatStyle.FULL)));
        System.out.println(java.text.NumberFormat.getCurrencyInstance().format(1) + UUID.randomUUID());
        System.out.println(CompletableFuture.supplyAsync(() -> java.util.random.RandomGenerator.getDefault()).get());
        java.security.MessageDigest.getInstance("SHA-256").digest();
        java.util.logging.Logger.getGlobal().info("logged");
        java.lang.management.ManagementFactory.getThreadMXBean().findDeadlockedThreads();
        java.lang.management.ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        manifest.getMainAttributes().putValue("Main-Class", "app.Hello");
        try (var jar = new JarOutputStream(new FileOutputStream("hello.jar"), manifest)) {
            jar.putNextEntry(new JarEntry("app/Hello.class"));
            jar.write(Files.readAllBytes(Path.of("app/Hello.class")));
        }
        Files.copy(Path.of("hello.jar"), Path.of("hé llo.jar"));
        try (var jar = FileSystems.newFileSystem(Path.of("hello.jar"))) {
            Files.readAllBytes(jar.getPath("app/Hello.class"));
        }
    }
}`;

export const SAMPLES = { 'Plain.java': PLAIN, 'Hello.java': HELLO, 'Common.java': COMMON };

/** It prints a line once it has done what every window does. The usual components follow, and then the rarer ones. */
export const WINDOWS = {
  'Windows.java': `
import java.awt.*;
import java.awt.event.*;
import java.awt.geom.*;
import javax.swing.*;

public class Windows {
    static JFrame frame;

    static void show(JComponent... components) {
        for (JComponent component : components) frame.add(component);
        frame.pack();
        frame.setLocationRelativeTo(null);
        frame.setVisible(true);
        frame.getRootPane().paintImmediately(frame.getRootPane().getBounds());
    }

    static void use(Robot robot) {
        robot.mouseMove(frame.getX() + 20, frame.getY() + 45);
        robot.mousePress(InputEvent.BUTTON1_DOWN_MASK);
        robot.mouseRelease(InputEvent.BUTTON1_DOWN_MASK);
        for (int key : new int[] {KeyEvent.VK_A, KeyEvent.VK_BACK_SPACE, KeyEvent.VK_TAB, KeyEvent.VK_SPACE}) {
            robot.keyPress(key);
            robot.keyRelease(key);
        }
        robot.waitForIdle();
    }

    public static void main(String[] args) throws Exception {
        SwingUtilities.invokeAndWait(() -> {
            frame = new JFrame("Windows");
            frame.setLayout(new FlowLayout());
            show(new JTextField(9), new JButton("a"), new JLabel("b"), new JPanel(new GridLayout()));
        });
        use(new Robot());
        System.out.println();
        SwingUtilities.invokeAndWait(() -> {
            Graphics2D g = (Graphics2D) frame.getGraphics();
            g.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
            g.setStroke(new BasicStroke(2));
            for (Shape shape : new Shape[] {new Ellipse2D.Double(9, 9, 50, 50), new Line2D.Double(0, 0, 50, 50)}) {
                g.fill(shape);
                g.draw(shape);
            }
            JMenuBar bar = new JMenuBar();
            bar.add(new JMenu("a")).add("b").setAccelerator(KeyStroke.getKeyStroke("control S"));
            frame.setJMenuBar(bar);
            show(new JCheckBox("a"), new JRadioButton("b"), new JComboBox<>(new String[] {"c"}), Box.createVerticalBox());
            bar.getMenu(0).addSeparator();
            bar.getMenu(0).doClick(0);
            JPanel panel = new JPanel(new GridBagLayout());
            panel.setBorder(BorderFactory.createTitledBorder("a"));
            panel.add(new JToolTip());
            show(panel, new JScrollPane(new JTextArea("a")), new JList<>(new String[] {"b"}));
            new JOptionPane("a", JOptionPane.INFORMATION_MESSAGE).createDialog(frame, "b");
            JTable table = new JTable(new Object[][] {{1, true}}, new Object[] {"a", "b"});
            table.setAutoCreateRowSorter(true);
            show(new JScrollPane(table));
            show(new JSlider(), new JSpinner(), new JProgressBar(), new JPasswordField());
            show(new JTabbedPane(), new JSplitPane(), new JToolBar(), new JTree());
        });
        System.exit(0);
    }
}`,
};

/** The packages that are in the group `packages` whole. */
export const COMMON_PACKAGES = [
  ...['io', 'math', 'nio', 'nio/charset', 'nio/file', 'nio/file/attribute', 'text'],
  ...['lang', 'lang/annotation', 'lang/invoke', 'lang/ref', 'lang/reflect', 'lang/runtime'],
  ...['time', 'time/format', 'time/temporal', 'time/zone'],
  ...['util', 'util/function', 'util/random', 'util/regex', 'util/stream'],
  ...['util/concurrent', 'util/concurrent/atomic', 'util/concurrent/locks'],
]
  .map((name) => `java.base/java/${name}`)
  .concat(
    ['math', 'misc', 'reflect', 'util', 'vm'].map((name) => `java.base/jdk/internal/${name}`),
    ['code', 'comp', 'file', 'jvm', 'parser', 'tree', 'util'].map((name) => `jdk.compiler/com/sun/tools/javac/${name}`),
    ['java.base/sun/nio/fs', 'jdk.compiler/com/sun/source/tree'],
  );

/** The modules that are in the group `modules` whole. The last is the image's own table of packages. */
export const COMMON_MODULES = [
  ...['java.base', 'jdk.charsets', 'jdk.localedata', 'jdk.crypto.ec', 'jdk.random', 'jdk.unsupported', 'jdk.zipfs'],
  ...['java.logging', 'java.management', 'jdk.management', 'java.compiler', 'jdk.compiler', 'jdk.internal.opt'],
  'packages',
];

/** The files of the JDK's home that those modules read. */
export const COMMON_FILES = /^(conf\/|lib\/security\/|lib\/tzdb\.dat$|release$)/;
