public record Planet(String name, double kilograms, double kilometres) {
    private static final double G = 6.674e-11;

    static Planet parse(String line) {
        String[] cells = line.split(",");
        return new Planet(cells[0], Double.parseDouble(cells[1]), Double.parseDouble(cells[2]));
    }

    double gravity() {
        return G * kilograms / Math.pow(kilometres * 1000, 2);
    }
}
