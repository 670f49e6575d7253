import java.io.File;

public class Missing {
    public static void main(String[] args) {
        // Helper was there for the compiler. Here it is taken off the class path.
        new File(Missing.class.getResource("Helper.class").getPath()).delete();
        System.out.println("Nothing has needed Helper so far.");
        Helper.help();
    }
}

class Helper {
    static void help() {
        System.out.println("Helping");
    }
}
