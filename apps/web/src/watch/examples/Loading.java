public class Loading {
    public static void main(String[] args) {
        // The compiler copies a constant: nothing loads.
        int limit = Child.LIMIT;
        // A class literal loads, and does no more.
        Class<?> type = Child.class;
        // A static field links and initializes.
        int count = Child.count;
        System.out.println(limit + count);
    }
}

class Parent {
    static {
        System.out.println("Parent initializes");
    }
}

class Child extends Parent {
    static final int LIMIT = 10;
    static int count = 1;

    static {
        System.out.println("Child initializes");
    }
}
