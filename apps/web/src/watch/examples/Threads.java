public class Threads {
    static int ticks;

    public static void main(String[] args) throws Exception {
        Thread clock = new Thread(Threads::tick, "clock");
        clock.start();
        clock.join();
    }

    static void tick() {
        try {
            while (ticks < 60) {
                Thread.sleep(1000);
                System.out.println(++ticks);
            }
        } catch (InterruptedException e) {
            System.out.println("interrupted");
        }
    }
}
