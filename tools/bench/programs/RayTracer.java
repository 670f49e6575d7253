import java.util.List;
import java.util.function.LongSupplier;

/** Small immutable objects that mostly never escape. */
public class RayTracer implements LongSupplier {
    record Vector(double x, double y, double z) {
        Vector plus(Vector o) { return new Vector(x + o.x, y + o.y, z + o.z); }
        Vector minus(Vector o) { return plus(o.times(-1)); }
        Vector times(double k) { return new Vector(x * k, y * k, z * k); }
        double dot(Vector o) { return x * o.x + y * o.y + z * o.z; }
        Vector unit() { return times(1 / Math.sqrt(dot(this))); }
    }

    record Sphere(Vector centre, double radius) {
        double distance(Vector from, Vector direction) {
            Vector to = centre.minus(from);
            double along = to.dot(direction), square = along * along - to.dot(to) + radius * radius;
            return square < 0 ? -1 : along - Math.sqrt(square);
        }
    }

    final List<Sphere> scene = List.of(new Sphere(new Vector(0, -101, 4), 100), new Sphere(new Vector(-1, 0, 4), 1),
        new Sphere(new Vector(1.2, 0, 5), 1), new Sphere(new Vector(0, 2, 6), 1.5));

    double trace(Vector from, Vector direction, int depth) {
        Sphere nearest = null;
        double least = Double.MAX_VALUE;
        for (Sphere sphere : scene) {
            double distance = sphere.distance(from, direction);
            if (distance > 1e-6 && distance < least) {
                least = distance;
                nearest = sphere;
            }
        }
        if (nearest == null || depth == 0) return Math.abs(direction.y);
        Vector point = from.plus(direction.times(least)), normal = point.minus(nearest.centre).unit();
        return 0.1 + 0.7 * trace(point, direction.minus(normal.times(2 * direction.dot(normal))), depth - 1);
    }

    public long getAsLong() {
        double light = 0;
        for (int y = -250; y < 250; y++)
            for (int x = -250; x < 250; x++) light += trace(new Vector(0, 0, 0), new Vector(x, y, 400).unit(), 5);
        return (long) light;
    }
}
