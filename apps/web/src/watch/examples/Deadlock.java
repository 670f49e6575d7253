public class Deadlock {
    static class Fork {}

    static class Knife {}

    public static void main(String[] args) {
        Object fork = new Fork();
        Object knife = new Knife();
        new Thread(() -> eat(fork, knife), "Ada").start();
        new Thread(() -> eat(knife, fork), "Bob").start();
    }

    static void eat(Object first, Object second) {
        synchronized (first) {
            System.out.println("I have one. Now the other.");
            think();
            synchronized (second) {
                System.out.println("Eating");
            }
        }
    }

    static void think() {
        try {
            Thread.sleep(200);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
