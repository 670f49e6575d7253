package tazza.awt;

import java.awt.Point;
import java.awt.Rectangle;
import java.awt.event.InputEvent;
import java.awt.event.KeyEvent;
import java.awt.peer.RobotPeer;
import java.util.Arrays;

/** Sees and drives only this VM's windows, without their frames. The display hears nothing of it. */
final class DisplayRobot implements RobotPeer {
    private static int keys;

    @Override
    public void mouseMove(int x, int y) {
        Pointer.update(new Point(x, y), Pointer.buttons(), keys, false);
    }

    @Override
    public void mousePress(int buttons) {
        Focus.INSTANCE.setDisplayFocused(true);
        Pointer.update(Pointer.position(), Pointer.buttons() | downMaskOf(buttons), keys, false);
    }

    @Override
    public void mouseRelease(int buttons) {
        Pointer.update(Pointer.position(), Pointer.buttons() & ~downMaskOf(buttons), keys, false);
    }

    @SuppressWarnings("deprecation")
    private static int downMaskOf(int buttons) {
        int old =
            ((buttons & InputEvent.BUTTON1_MASK) != 0 ? 1 : 0) |
            ((buttons & InputEvent.BUTTON3_MASK) != 0 ? 2 : 0) |
            ((buttons & InputEvent.BUTTON2_MASK) != 0 ? 4 : 0);
        return Pointer.buttonsOf(old) | (buttons & Pointer.buttonsOf(7));
    }

    @Override
    public void mouseWheel(int notches) {
        Pointer.wheel(Pointer.position(), 0, notches, keys);
    }

    @Override
    public void keyPress(int keyCode) {
        keys |= maskOf(keyCode);
        post(true, keyCode);
    }

    @Override
    public void keyRelease(int keyCode) {
        keys &= ~maskOf(keyCode);
        post(false, keyCode);
    }

    private static void post(boolean isDown, int keyCode) {
        int location = maskOf(keyCode) != 0 ? KeyEvent.KEY_LOCATION_LEFT : KeyEvent.KEY_LOCATION_STANDARD;
        Keyboard.post(
            isDown,
            keyCode,
            KeyCodes.textOf(keyCode, (keys & InputEvent.SHIFT_DOWN_MASK) != 0),
            location,
            keys
        );
    }

    private static int maskOf(int keyCode) {
        return switch (keyCode) {
            case KeyEvent.VK_SHIFT -> InputEvent.SHIFT_DOWN_MASK;
            case KeyEvent.VK_CONTROL -> InputEvent.CTRL_DOWN_MASK;
            case KeyEvent.VK_ALT -> InputEvent.ALT_DOWN_MASK;
            case KeyEvent.VK_META -> InputEvent.META_DOWN_MASK;
            default -> 0;
        };
    }

    @Override
    public int getRGBPixel(int x, int y) {
        return getRGBPixels(new Rectangle(x, y, 1, 1))[0];
    }

    /** The area is in pixels, and not in the screen's units. */
    @Override
    public int[] getRGBPixels(Rectangle area) {
        int[] pixels = new int[area.width * area.height];
        Arrays.fill(pixels, 0xff000000);
        for (TopLevel window : WindowManager.stack()) {
            if (window.isMinimized()) continue;
            WindowSurface surface = window.surface();
            Rectangle place = new Rectangle(
                window.bounds.x * surface.scale,
                window.bounds.y * surface.scale,
                surface.width,
                surface.height
            );
            Rectangle part = place.intersection(area);
            for (int y = part.y; y < part.y + part.height; y++) {
                for (int x = part.x; x < part.x + part.width; x++) {
                    int pixel = surface.pixels[(y - place.y) * surface.width + x - place.x];
                    if (!surface.hasAlpha || pixel >>> 24 != 0) pixels[(y - area.y) * area.width + x - area.x] =
                        pixel | 0xff000000;
                }
            }
        }
        return pixels;
    }
}
