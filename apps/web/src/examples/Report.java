import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;

public class Report {
    public static void main(String[] args) throws Exception {
        List<String> lines = Files.readAllLines(Path.of("planets.csv")).stream()
                .skip(1)
                .map(Planet::parse)
                .sorted(Comparator.comparingDouble(Planet::gravity))
                .map(planet -> "%-8s %5.1f m/s²".formatted(planet.name(), planet.gravity()))
                .toList();

        lines.forEach(System.out::println);
        Files.write(Path.of("gravity.txt"), lines);
    }
}
