package tazza.awt;

import static java.awt.event.KeyEvent.*;

/** AWT's names for a browser's keys. `key` is what a key means in the user's layout, and `code` is where it lies. */
final class KeyCodes {
    /** The keys of the US layout that are no letters, plain and with Shift. */
    private static final String PLAIN = " `1234567890-=[]\\;',./";
    private static final String SHIFTED = " ~!@#$%^&*()_+{}|:\"<>?";
    /** In the order of the key codes. */
    private static final String KEYPAD = "0123456789*+,-./";

    private KeyCodes() {}

    static int keyCodeOf(String key, String code, boolean isShifted) {
        if (!isPrintable(key)) return named(key);
        char c = key.charAt(0);
        if (code.startsWith("Numpad")) return onKeypad(c);
        if (c < 128 && Character.isLetter(c)) return Character.toUpperCase(c);
        // By its place, so that shortcuts work in any script, and Shift leaves the code as it is.
        if (code.startsWith("Digit") && code.length() == 6) return code.charAt(5);
        if (c < 128 && !isShifted && getExtendedKeyCodeForChar(c) != VK_UNDEFINED) return getExtendedKeyCodeForChar(c);
        if (code.startsWith("Key") && code.length() == 4) return code.charAt(3);
        return switch (code) {
            case "Space" -> VK_SPACE;
            case "Backquote" -> VK_BACK_QUOTE;
            case "Minus" -> VK_MINUS;
            case "Equal" -> VK_EQUALS;
            case "BracketLeft" -> VK_OPEN_BRACKET;
            case "BracketRight" -> VK_CLOSE_BRACKET;
            case "Backslash" -> VK_BACK_SLASH;
            case "Semicolon" -> VK_SEMICOLON;
            case "Quote" -> VK_QUOTE;
            case "Comma" -> VK_COMMA;
            case "Period" -> VK_PERIOD;
            case "Slash" -> VK_SLASH;
            case "IntlBackslash" -> VK_LESS;
            default -> VK_UNDEFINED;
        };
    }

    /** Other keys have names, such as `Enter`. */
    static boolean isPrintable(String key) {
        return !key.isEmpty() && (key.length() == 1 || key.charAt(0) >= 128);
    }

    static int locationOf(String code) {
        if (code.startsWith("Numpad")) return KEY_LOCATION_NUMPAD;
        boolean isModifier =
            code.startsWith("Shift") || code.startsWith("Control") || code.startsWith("Alt") || code.startsWith("Meta");
        return !isModifier ? KEY_LOCATION_STANDARD : code.endsWith("Left") ? KEY_LOCATION_LEFT : KEY_LOCATION_RIGHT;
    }

    /** What a key types in the US layout. */
    static String textOf(int keyCode, boolean isShifted) {
        if (keyCode >= VK_A && keyCode <= VK_Z) return String.valueOf(
            (char) (isShifted ? keyCode : keyCode + 'a' - 'A')
        );
        if (keyCode >= VK_NUMPAD0 && keyCode <= VK_DIVIDE) return String.valueOf(KEYPAD.charAt(keyCode - VK_NUMPAD0));
        for (int i = 0; i < PLAIN.length(); i++) {
            if (getExtendedKeyCodeForChar(PLAIN.charAt(i)) == keyCode) return String.valueOf(
                (isShifted ? SHIFTED : PLAIN).charAt(i)
            );
        }
        return controlCharacterOf(keyCode);
    }

    static String controlCharacterOf(int keyCode) {
        return switch (keyCode) {
            case VK_ENTER, VK_TAB, VK_BACK_SPACE, VK_ESCAPE, VK_DELETE -> String.valueOf((char) keyCode);
            default -> "";
        };
    }

    private static int onKeypad(char c) {
        int index = KEYPAD.indexOf(c == ',' ? '.' : c);
        return index < 0 ? VK_UNDEFINED : VK_NUMPAD0 + index;
    }

    private static int named(String key) {
        if (key.length() > 1 && key.length() < 4 && key.charAt(0) == 'F' && Character.isDigit(key.charAt(1))) {
            int number = Integer.parseInt(key.substring(1));
            return number <= 12 ? VK_F1 + number - 1 : VK_F13 + number - 13;
        }
        return switch (key) {
            case "Enter" -> VK_ENTER;
            case "Tab" -> VK_TAB;
            case "Backspace" -> VK_BACK_SPACE;
            case "Escape" -> VK_ESCAPE;
            case "Delete" -> VK_DELETE;
            case "Insert" -> VK_INSERT;
            case "Home" -> VK_HOME;
            case "End" -> VK_END;
            case "PageUp" -> VK_PAGE_UP;
            case "PageDown" -> VK_PAGE_DOWN;
            case "ArrowLeft" -> VK_LEFT;
            case "ArrowRight" -> VK_RIGHT;
            case "ArrowUp" -> VK_UP;
            case "ArrowDown" -> VK_DOWN;
            case "Shift" -> VK_SHIFT;
            case "Control" -> VK_CONTROL;
            case "Alt" -> VK_ALT;
            case "AltGraph" -> VK_ALT_GRAPH;
            case "Meta" -> VK_WINDOWS;
            case "ContextMenu" -> VK_CONTEXT_MENU;
            case "CapsLock" -> VK_CAPS_LOCK;
            case "NumLock" -> VK_NUM_LOCK;
            case "ScrollLock" -> VK_SCROLL_LOCK;
            case "Pause" -> VK_PAUSE;
            case "PrintScreen" -> VK_PRINTSCREEN;
            case "Clear" -> VK_CLEAR;
            case "Help" -> VK_HELP;
            default -> VK_UNDEFINED;
        };
    }
}
