public class Hot {
    public static void main(String[] args) {
        // While Square is the only shape, the JIT inlines its area.
        System.out.println(measure(new Square()));
        // A circle breaks that guess, so the code is dropped and made again.
        System.out.println(measure(new Circle()));
    }

    static long measure(Shape shape) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) sum += total(shape, 500);
        return sum;
    }

    static int total(Shape shape, int count) {
        int total = 0;
        for (int size = 0; size < count; size++) total += shape.area(size);
        return total;
    }
}

interface Shape {
    int area(int size);
}

class Square implements Shape {
    public int area(int size) {
        return size * size;
    }
}

class Circle implements Shape {
    public int area(int size) {
        return size * size * 11 / 14;
    }
}
