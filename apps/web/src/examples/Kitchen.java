import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

public class Kitchen {
    public static void main(String[] args) throws InterruptedException {
        BlockingQueue<String> counter = new ArrayBlockingQueue<>(2);
        Thread barista = new Thread(() -> {
            try {
                for (int cup = 1; cup <= 5; cup++) {
                    Thread.sleep(200);
                    counter.put("cup " + cup);
                }
            } catch (InterruptedException e) {
                System.out.println("Closing early");
            }
        }, "barista");
        barista.start();

        for (int i = 0; i < 5; i++) System.out.println("Served " + counter.take());
        barista.join();
    }
}
