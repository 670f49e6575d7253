package tazza.awt;

import static tazza.awt.Display.integer;
import static tazza.awt.Display.number;
import static tazza.awt.Display.text;

import java.awt.Point;
import java.awt.Rectangle;
import sun.awt.AWTAutoShutdown;
import sun.awt.util.ThreadGroupUtils;

/** Turns the display's events into AWT's. Its thread is a daemon: AWT keeps the VM alive while there are peers. */
final class EventPump implements Runnable {
    private EventPump() {}

    static void start() {
        Thread thread = new Thread(ThreadGroupUtils.getRootThreadGroup(), new EventPump(), "AWT-Display", 0, false);
        thread.setContextClassLoader(null);
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void run() {
        while (true) {
            String type = Display.receive();
            AWTAutoShutdown.notifyToolkitThreadBusy();
            try {
                handle(type);
            } catch (RuntimeException | Error failure) {
                Thread thread = Thread.currentThread();
                thread.getUncaughtExceptionHandler().uncaughtException(thread, failure);
            } finally {
                AWTAutoShutdown.notifyToolkitThreadFree();
            }
        }
    }

    private static void handle(String type) {
        int modifiers = Keyboard.modifiersOf(integer("modifiers"));
        Point point = new Point(integer("x"), integer("y"));
        switch (type) {
            case "open" -> {
                Screen.get().change();
                WindowManager.announceAll();
            }
            case "screen" -> Screen.get().change();
            case "pointer" -> Pointer.update(
                point,
                Pointer.buttonsOf(integer("buttons")),
                modifiers,
                number("isTouch") != 0
            );
            case "leave" -> Pointer.leave();
            case "wheel" -> Pointer.wheel(point, number("across"), number("down"), modifiers);
            case "key" -> Keyboard.key(number("isDown") != 0, text("key"), text("code"), integer("modifiers"));
            case "compose" -> ComposedText.compose(text("text"));
            case "text" -> ComposedText.commit(text("text"));
            case "paste" -> SystemClipboard.INSTANCE.paste(text("text"));
            case "focus" -> Focus.INSTANCE.setDisplayFocused(number("hasFocus") != 0);
            default -> {
                TopLevel window = WindowManager.find(integer("id"));
                if (window != null) handle(type, window, point);
            }
        }
    }

    private static void handle(String type, TopLevel window, Point point) {
        switch (type) {
            case "bounds" -> window.reshapeByUser(new Rectangle(point.x, point.y, integer("width"), integer("height")));
            case "command" -> window.obey(text("command"));
            case "upload" -> FileTransfers.upload(window, text("name"), Display.data());
            case "drop" -> FileTransfers.drop(window, text("name"), Display.data(), integer("left"), point);
            default -> {}
        }
    }
}
