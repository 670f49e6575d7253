import java.util.ArrayList;
import java.util.List;

public class Leak {
    // A static field is a root, so nothing in this
    // list can be collected.
    static final List<byte[]> history = new ArrayList<>();

    public static void main(String[] args) throws Exception {
        while (true) {
            history.add(new byte[200_000]);
            Thread.sleep(20);
        }
    }
}
