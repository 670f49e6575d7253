import java.io.File;

public class Missing {
    public static void main(String[] args) {
        // The compiler saw Helper. Now its file goes.
        var url = Missing.class.getResource("Helper.class");
        new File(url.getPath()).delete();
        System.out.println("Nothing has needed it yet.");
        Helper.help();
    }
}

class Helper {
    static void help() {
        System.out.println("Helping");
    }
}
