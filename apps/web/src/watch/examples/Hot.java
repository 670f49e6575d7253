public class Hot {
    public static void main(String[] args) {
        // The JIT guesses that all shapes are squares.
        System.out.println(measure(new Square()));
        // A circle proves it wrong.
        System.out.println(measure(new Circle()));
    }

    static long measure(Shape shape) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += total(shape, 500);
        }
        return sum;
    }

    static int total(Shape shape, int count) {
        int total = 0;
        for (int size = 0; size < count; size++) {
            total += shape.area(size);
        }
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
