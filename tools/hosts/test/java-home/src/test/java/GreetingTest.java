import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class GreetingTest {
    @Test
    public void greets() {
        assertEquals("Hello, you", Greeting.of("you"));
        boolean isForked = !System.getProperty("sun.java.command").matches(".*(classworlds|GradleDaemon).*");
        System.out.println("tested on " + System.getProperty("java.vm.name") + (isForked ? " in a fork" : ""));
    }
}
