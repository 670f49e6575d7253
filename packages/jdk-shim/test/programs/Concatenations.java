/** Every type in a concatenation, with odd text and odd objects. */
public class Concatenations {
    record Loud(String text) {
        @Override
        public String toString() {
            System.out.println("asked " + text);
            if ("bad".equals(text)) throw new IllegalStateException();
            return text;
        }
    }

    static void show(String text) {
        System.out.println(text.chars().mapToObj(c -> c < 32 || c > 126 ? "<" + c + ">" : "" + (char) c).reduce("", String::concat));
    }

    public static void main(String[] args) {
        byte b = -128;
        short s = -32768;
        char c = '\ud800';
        int i = Integer.MIN_VALUE;
        long l = Long.MIN_VALUE;
        float f = -1.17549435E-38f;
        double d = -2.2250738585072014E-308;
        boolean z = false;
        String none = null, empty = "", word = "word";
        Integer boxed = null;
        show(b + "," + s + c + i + l + "\0é€" + f + d + z + none + boxed + word);
        show("" + l);
        show(word + none);
        show(none + "!");
        show("\u0001" + word + "\u0002");
        System.out.println((word + empty == word) + " " + (empty + empty == empty) + " " + ("" + word == word) + " " + ("" + z == "false"));
        show(new Loud("a") + "-" + new Loud(null) + l + new Loud("c"));
        show(word + new Loud(null));
        try {
            show(i + "" + new Loud("bad") + new Loud("never"));
        } catch (IllegalStateException e) {
            for (StackTraceElement element : e.getStackTrace()) System.out.println(element.getMethodName());
        }
    }
}
