package tazza.awt;

/** The way to the display. The package `@tazza/display` describes the messages. */
final class Display {
    private Display() {}

    /** Connects, and asks for the event `open`. */
    static native void open();

    static native void send(String json, byte[] data);

    /** Waits for an event, and returns its type. The methods below read its fields, for one thread only. */
    static native String receive();

    /** A boolean is 0 or 1, and what is missing is 0. */
    static native double number(String field);

    static native String text(String field);

    static native byte[] data();

    static int integer(String field) {
        return (int) number(field);
    }

    /** From now on the display shows these pixels in a window. Null lets go of them. */
    static native void attach(int window, int[] pixels, int width, int scale, boolean hasAlpha);

    /** Says which of those pixels have changed. */
    static native void damage(int window, int left, int top, int right, int bottom);
}
