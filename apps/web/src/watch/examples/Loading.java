public class Loading {
    public static void main(String[] args) {
        System.out.println("A constant loads nothing: " + Child.LIMIT);
        Class<?> type = Child.class;
        System.out.println("A class literal loads, and initializes nothing: " + type);
        System.out.println("A static field initializes: " + Child.count);
    }
}

class Parent {
    static {
        System.out.println("  Parent is being initialized");
    }
}

class Child extends Parent {
    static final int LIMIT = 10;
    static int count = 1;

    static {
        System.out.println("  Child is being initialized");
    }
}
