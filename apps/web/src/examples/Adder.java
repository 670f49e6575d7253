import java.util.Scanner;

public class Adder {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        System.out.print("What is your name? ");
        System.out.println("Hello, " + in.nextLine() + ". Type numbers, and a word when you are done.");

        double sum = 0;
        while (in.hasNextDouble()) {
            sum += in.nextDouble();
            System.out.printf("So far: %.2f%n", sum);
        }
        System.out.printf("Total: %.2f%n", sum);
    }
}
