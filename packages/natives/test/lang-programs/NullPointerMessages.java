// test: {"modes": ["default", "compiled"]}
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Array;
import java.util.List;
import java.util.function.Function;

/** JEP 358. */
public class NullPointerMessages {
    interface Action { void run() throws Throwable; }

    static class Node {
        static Node root;
        Node next;
        Node[] children;
        long weight;
        int index;
        int[] indexes = {0};
        Node find(String a, Object[] b, StringBuilder c, List<String> d, long[][] e, Integer f) { return null; }
        private void secret() {}
    }

    static int zero;
    static int zero() { return 0; }
    static <T> T nothing() { return null; }

    static void check(Action action) {
        try {
            action.run();
            System.out.println("no exception");
        } catch (Throwable e) {
            System.out.println(e);
        }
    }

    static void parameters(long a, Node b, double c, Node d) { d.index = b == null ? 1 : 2; }
    void instanceParameter(int a, Node b) { b.weight = 1; }
    static void assigned(Node a) { a = null; a.index++; }
    static void maybeAssigned(Node a, boolean b) { if (b) a = new Node(); a.index++; }
    static void assignedLater(Node a) { for (int i = 0; i < 2; i++) { a.index++; a = a.next; } }
    static void assignedBeforeHandler(Node a) { a = null; try { throw new Error(); } catch (Error e) { a.index++; } }
    static void incremented(Node[] a, int i) { i++; a[i].index++; }
    static void afterLoop(Node a, int n) { while (n-- > 0) a = null; a.index++; }
    static void inSwitch(Node a, int n) { switch (n) { case 1: a = null; case 2: a.index++; default: } }
    Node own;
    void throughThis() { own.index++; }

    public static void main(String[] args) {
        check(() -> { int[] a = null; zero = a[0]; });
        check(() -> { long[] a = null; a[0]++; });
        check(() -> { float[] a = null; a[0]++; });
        check(() -> { double[] a = null; a[0] = 1; });
        check(() -> { long[] a = null; a[0] = 1; });
        check(() -> { boolean[] a = null; a[0] = true; });
        check(() -> { byte[] a = null; a[0]++; });
        check(() -> { char[] a = null; a[0] = 'c'; });
        check(() -> { short[] a = null; a[0]++; });
        check(() -> { Object[] a = null; a[0] = a; });
        check(() -> { for (Object o : (Object[]) null) o.hashCode(); });
        check(() -> { throw null; });
        check(() -> { synchronized (Node.root) { zero++; } });
        check(() -> { Node.root.secret(); });
        check(() -> { zero = NullPointerMessages.<Integer>nothing(); });
        check(() -> { String s = null; switch (s) { case "a": zero++; } });
        check(() -> { Thread.State s = null; switch (s) { case NEW: zero++; } });
        check(() -> ((List<?>) null).size());
        check(() -> ((int[]) null).clone());
        check(() -> ((String[]) null).clone());
        check(() -> ((StringBuilder) null).append((String) null));
        check(() -> ((MethodHandle) null).invokeExact(1, "a"));
        check(() -> new Node().find(null, null, null, null, null, null).find(null, null, null, null, null, 1));
        check(() -> { Node n = new Node(); n.next.index++; });
        check(() -> { new Node().next.index++; });
        check(() -> { Node n = new Node(); n.next = n; n.next.next.next.children[0] = n; });
        check(() -> { Node n = new Node(); n.next = n; n.next.next.next.next.next.next.children[0] = n; });
        check(() -> { Node[][][][][][][] a = new Node[1][1][1][1][1][1][1]; a[0][0][0][0][0][0][0].index++; });
        check(() -> { Node[] a = new Node[40000]; a[100].index++; });
        check(() -> { Node[] a = new Node[40000]; a[1000].index++; });
        check(() -> { Node[] a = new Node[40000]; a[39999].index++; });
        check(() -> { Node[] a = new Node[1]; a[zero()].index++; });
        check(() -> { Node[] a = new Node[1]; a[zero * 0].index++; });
        check(() -> { Node[] a = new Node[1]; a[(new byte[1])[0]].index++; });
        check(() -> { Node[] a = new Node[1]; Node n = new Node(); a[n.indexes[n.index]].index++; });
        check(() -> { (new Node[1])[0].index++; });
        check(() -> { List.of(new Node()).get(0).next.index++; });
        check(() -> { Node a = null, b = null; (zero() == 0 ? a : b).index++; });
        check(() -> { Node a = new Node(), b = a; (zero() == 0 ? a : b).next.index++; });
        check(() -> { Node a; (a = Node.root).index++; });
        check(() -> parameters(1, null, 2, null));
        check(() -> new NullPointerMessages().instanceParameter(1, null));
        check(() -> new NullPointerMessages().throughThis());
        check(() -> assigned(null));
        check(() -> maybeAssigned(null, false));
        check(() -> assignedLater(new Node()));
        check(() -> assignedBeforeHandler(null));
        check(() -> incremented(new Node[2], 0));
        check(() -> afterLoop(null, 1));
        check(() -> inSwitch(null, 2));
        check(() -> { throw new NullPointerException(); });
        check(() -> { throw new NullPointerException("given"); });
        check(() -> { throw NullPointerException.class.getConstructor().newInstance(); });
        check(() -> Array.getLength(null));
        check(() -> System.arraycopy(null, 0, null, 0, 0));
        check(() -> ((Function<String, Integer>) String::length).apply(null));
        check(() -> { try { Node.root.index++; } catch (NullPointerException e) { throw e.fillInStackTrace(); } });
        check(() -> { try { Node.root.index++; } catch (NullPointerException e) { e.setStackTrace(new StackTraceElement[0]); throw e; } });
    }
}
