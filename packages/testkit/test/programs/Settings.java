// test: {"flags": ["-Dword=flag"], "args": ["argument"], "input": "i", "status": 7}
public class Settings {
    public static void main(String[] args) throws Exception {
        System.out.println(System.getProperty("word") + " " + args[0] + " " + (char) System.in.read());
        System.exit(7);
    }
}
