import java.lang.management.*;
import java.util.*;
import javax.management.*;
import javax.management.remote.*;

/** Runs on HotSpot, and reads the VM at a port of this machine. */
public class Client {
    static JMXConnector connect(String port, String... credentials) throws Exception {
        var url = new JMXServiceURL("service:jmx:rmi:///jndi/rmi://127.0.0.1:" + port + "/jmxrmi");
        return JMXConnectorFactory.connect(url, credentials.length == 0 ? Map.of() : Map.of(JMXConnector.CREDENTIALS, credentials));
    }

    static void refuse(String label, java.util.concurrent.Callable<?> attempt) throws Exception {
        try {
            attempt.call();
            System.out.println(label + ": allowed");
        } catch (SecurityException e) {
            System.out.println(label + ": refused");
        }
    }

    public static void main(String[] args) throws Exception {
        refuse("wrong password", () -> connect(args[0], "admin", "guess"));
        refuse("no password", () -> connect(args[0]));
        try (JMXConnector reader = connect(args[0], "reader", "open")) {
            refuse("collection by a reader", () -> reader.getMBeanServerConnection().invoke(new ObjectName("java.lang:type=Memory"), "gc", null, null));
        }
        try (JMXConnector admin = connect(args[0], "admin", "sesame")) {
            MBeanServerConnection server = admin.getMBeanServerConnection();
            System.out.println(ManagementFactory.getPlatformMXBean(server, RuntimeMXBean.class).getVmName());
            var pools = ManagementFactory.getPlatformMXBeans(server, MemoryPoolMXBean.class);
            System.out.println(new TreeSet<>(pools.stream().filter(pool -> pool.getUsage().getUsed() >= 0).map(MemoryPoolMXBean::getName).toList()));
            var threads = ManagementFactory.getPlatformMXBean(server, ThreadMXBean.class);
            // Its main thread has said that it is ready, and is about to sleep.
            while (Arrays.stream(threads.dumpAllThreads(false, false, 0)).noneMatch(info -> info.getThreadName().equals("main") && info.getThreadState() == Thread.State.TIMED_WAITING)) Thread.sleep(10);
            System.out.println(Arrays.stream(threads.getThreadInfo(threads.getAllThreadIds(), 9)).filter(info -> info != null && info.getThreadName().equals("main"))
                .map(info -> info.getThreadState() + " in " + info.getStackTrace()[info.getStackTrace().length - 1].getClassName()).toList());
            System.out.println("classes: " + (ManagementFactory.getPlatformMXBean(server, ClassLoadingMXBean.class).getLoadedClassCount() > 1000));
            var full = ManagementFactory.newPlatformMXBeanProxy(server, "java.lang:type=GarbageCollector,name=MarkSweepCompact", GarbageCollectorMXBean.class);
            long before = full.getCollectionCount();
            ManagementFactory.getPlatformMXBean(server, MemoryMXBean.class).gc();
            System.out.println("collected: " + (full.getCollectionCount() > before));
        }
    }
}
