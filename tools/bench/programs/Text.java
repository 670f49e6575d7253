import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.function.LongSupplier;
import java.util.regex.*;

/** Formatting, regular expressions, parsing and charsets. */
public class Text implements LongSupplier {
    static final Pattern LINE = Pattern.compile("(\\w+)@(\\w+)\\.org\\s+(\\d+) (-?[0-9.E]+)");

    public long getAsLong() {
        StringBuilder log = new StringBuilder();
        for (int i = 0; i < 8000; i++) {
            log.append(String.format(Locale.ROOT, "user%d@host%s.org %6d ", i, i % 7, i * 31)).append(i / 7.0);
            log.append(i % 100 == 0 ? " caf\u00e9\n" : " plain\n");
        }
        long sum = 0;
        for (String line : new String(log.toString().getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8).split("\n")) {
            Matcher matcher = LINE.matcher(line);
            if (matcher.find()) sum += Integer.parseInt(matcher.group(3)) + (long) Double.parseDouble(matcher.group(4));
            sum += line.toUpperCase(Locale.ROOT).indexOf("PLAIN") + line.replace("host", "h").hashCode();
        }
        return sum;
    }
}
