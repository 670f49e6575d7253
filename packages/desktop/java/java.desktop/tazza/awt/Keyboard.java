package tazza.awt;

import java.awt.Component;
import java.awt.event.InputEvent;
import java.awt.event.KeyEvent;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import sun.awt.AWTAccessor;
import sun.awt.SunToolkit;

/** Posts key events to the focused window. AWT takes them on to the component that has the focus. */
final class Keyboard {
    // The display's bits, after those of Shift, Control, Alt and Meta.
    private static final int CAPS_LOCK = 16;
    private static final int NUM_LOCK = 32;

    /** The key codes of the keys that are down, by their places. */
    private static final Map<String, Integer> DOWN = new HashMap<>();
    private static final AtomicLong TIME = new AtomicLong();
    private static volatile int locks;

    private Keyboard() {}

    static int modifiersOf(int bits) {
        return (
            ((bits & 1) != 0 ? InputEvent.SHIFT_DOWN_MASK : 0) |
            ((bits & 2) != 0 ? InputEvent.CTRL_DOWN_MASK : 0) |
            ((bits & 4) != 0 ? InputEvent.ALT_DOWN_MASK : 0) |
            ((bits & 8) != 0 ? InputEvent.META_DOWN_MASK : 0)
        );
    }

    static boolean isLocked(int keyCode) {
        return (
            (locks & (keyCode == KeyEvent.VK_CAPS_LOCK ? CAPS_LOCK : keyCode == KeyEvent.VK_NUM_LOCK ? NUM_LOCK : 0)) !=
            0
        );
    }

    static synchronized void key(boolean isDown, String key, String code, int bits) {
        locks = bits;
        int modifiers = modifiersOf(bits);
        Integer keyCode = isDown
            ? (Integer) KeyCodes.keyCodeOf(key, code, (modifiers & InputEvent.SHIFT_DOWN_MASK) != 0)
            : DOWN.remove(code);
        if (keyCode == null) return;
        if (isDown) DOWN.put(code, keyCode);
        String text = KeyCodes.isPrintable(key) ? key : KeyCodes.controlCharacterOf(keyCode);
        post(isDown, keyCode, text, KeyCodes.locationOf(code), modifiers);
    }

    /** The display will not hear of their release. */
    static synchronized void releaseAll() {
        for (Map.Entry<String, Integer> key : DOWN.entrySet()) post(
            false,
            key.getValue(),
            "",
            KeyCodes.locationOf(key.getKey()),
            0
        );
        DOWN.clear();
    }

    static void post(boolean isDown, int keyCode, String text, int location, int modifiers) {
        Drag drag = Drag.current;
        if (drag != null) {
            if (keyCode == KeyEvent.VK_ESCAPE) drag.cancel();
            else drag.follow(Pointer.position(), Pointer.buttons() | modifiers, false);
            return;
        }
        boolean isLetter = keyCode >= KeyEvent.VK_A && keyCode <= KeyEvent.VK_Z;
        if (isLetter && (modifiers & InputEvent.CTRL_DOWN_MASK) != 0) text = String.valueOf((char) (keyCode & 31));
        char c = text.length() == 1 ? text.charAt(0) : KeyEvent.CHAR_UNDEFINED;
        post(isDown ? KeyEvent.KEY_PRESSED : KeyEvent.KEY_RELEASED, keyCode, c, location, modifiers);
        if (isDown) type(text, modifiers);
        else ComposedText.followCaret();
    }

    static void type(String text, int modifiers) {
        for (char c : text.toCharArray()) {
            if (c != KeyEvent.CHAR_UNDEFINED) post(
                KeyEvent.KEY_TYPED,
                KeyEvent.VK_UNDEFINED,
                c,
                KeyEvent.KEY_LOCATION_UNKNOWN,
                modifiers
            );
        }
    }

    /** AWT holds back the keys that come after a Tab until the focus has moved, but only those of a later time. */
    private static long nextTime() {
        return TIME.accumulateAndGet(System.currentTimeMillis(), (last, now) -> Math.max(last + 1, now));
    }

    private static void post(int id, int keyCode, char c, int location, int modifiers) {
        Component window = Focus.INSTANCE.getCurrentFocusedWindow();
        if (window == null) return;
        Component owner = Focus.INSTANCE.getCurrentFocusOwner();
        Component source = SunToolkit.getContainingWindow(owner) == window ? owner : window;
        KeyEvent event = new KeyEvent(source, id, nextTime(), modifiers | Pointer.buttons(), keyCode, c, location);
        AWTAccessor.getKeyEventAccessor().setExtendedKeyCode(event, keyCode);
        Heavyweight.post(event);
    }
}
