package tazza.awt;

/** A message to the display, while it is written. */
final class Message {
    private final StringBuilder json = new StringBuilder("{");
    private byte[] data;

    Message(String type) {
        with("type", type);
    }

    Message with(String name, int value) {
        field(name).append(value);
        return this;
    }

    Message with(String name, boolean value) {
        field(name).append(value);
        return this;
    }

    Message with(String name, int[] values) {
        field(name).append(java.util.Arrays.toString(values));
        return this;
    }

    Message with(String name, String value) {
        field(name).append('"');
        for (char c : value.toCharArray()) {
            if (c >= ' ' && c != '"' && c != '\\') json.append(c);
            else json.append("\\u00").append(Character.forDigit(c >> 4, 16)).append(Character.forDigit(c & 15, 16));
        }
        json.append('"');
        return this;
    }

    Message withData(byte[] bytes) {
        data = bytes;
        return this;
    }

    Message withImage(int[] argb, int width) {
        data = new byte[argb.length * 4];
        for (int i = 0; i < argb.length; i++) {
            int rgba = Integer.rotateLeft(argb[i], 8);
            for (int k = 0; k < 4; k++) data[i * 4 + k] = (byte) (rgba >>> (24 - 8 * k));
        }
        return with("width", width).with("height", argb.length / width);
    }

    void send() {
        Display.send(json.append('}').toString(), data);
    }

    private StringBuilder field(String name) {
        return json.append(json.length() > 1 ? ",\"" : "\"").append(name).append("\":");
    }
}
