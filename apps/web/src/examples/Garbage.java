import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;

public class Garbage {
    record Tree(Tree left, Tree right) {
        static Tree of(int depth) {
            return depth == 0 ? new Tree(null, null) : new Tree(of(depth - 1), of(depth - 1));
        }

        int size() {
            return left == null ? 1 : 1 + left.size() + right.size();
        }
    }

    public static void main(String[] args) {
        Tree kept = Tree.of(14);
        long dropped = 0;
        for (int i = 0; i < 200; i++) dropped += Tree.of(14).size();
        System.out.println("Kept " + kept.size() + " nodes and dropped " + dropped);

        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            System.out.println(collector.getName() + ": " + collector.getCollectionCount() + " collections");
        }
    }
}
