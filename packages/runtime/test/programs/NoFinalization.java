// test: {"minJdk": 21, "flags": ["--finalization=disabled"], "modes": ["default"]}
import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;

/** With finalization off, one collection is the end of an object that overrides finalize. */
public class NoFinalization {
    @Override @SuppressWarnings("removal")
    protected void finalize() { System.out.println("finalized"); }

    public static void main(String[] args) throws Exception {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        var reference = new PhantomReference<Object>(new NoFinalization(), queue);
        System.gc();
        System.out.println(queue.remove() == reference);
    }
}
