package tazza.awt;

import static java.awt.event.InputEvent.BUTTON1_DOWN_MASK;
import static java.awt.event.InputEvent.BUTTON2_DOWN_MASK;
import static java.awt.event.InputEvent.BUTTON3_DOWN_MASK;

import java.awt.EventQueue;
import java.awt.Point;
import java.awt.Window;
import java.awt.event.InputEvent;
import java.awt.event.MouseEvent;
import java.awt.event.MouseWheelEvent;
import java.awt.peer.MouseInfoPeer;
import sun.awt.AWTAccessor;

/** Derives AWT's mouse events from where the pointer is and which of its buttons are down. */
final class Pointer implements MouseInfoPeer {
    static final int DOUBLE_CLICK_TIME = 500;
    private static final int LINES_PER_NOTCH = 3;
    /** How far a hand may slip during a click, and a finger between two taps. */
    private static final int SLOP = 3;
    private static final int TOUCH_SLOP = 16;

    private static volatile Point position = new Point();
    private static volatile int buttons;
    private static volatile Heavyweight<?> hovered;
    /** Gets all events until the last button is released. */
    private static volatile Heavyweight<?> captor;
    private static int keys;
    private static boolean isTouch;
    /** The display reports the pointer only while it is in a window. */
    private static boolean isKnown;

    private static Point pressedAt = new Point();
    private static long pressTime;
    private static int pressedButton;
    private static int clicks;
    private static boolean hasDragged;
    /** The fractions of a notch that the wheel has turned, across and down. */
    private static final double[] TURNED = new double[2];

    /** From the bits of a browser. */
    static int buttonsOf(int bits) {
        return (
            ((bits & 1) != 0 ? BUTTON1_DOWN_MASK : 0) |
            ((bits & 2) != 0 ? BUTTON3_DOWN_MASK : 0) |
            ((bits & 4) != 0 ? BUTTON2_DOWN_MASK : 0)
        );
    }

    static Point position() {
        return new Point(position);
    }

    static int buttons() {
        return buttons;
    }

    /** The heavyweight whose cursor shows. */
    static Heavyweight<?> under() {
        Heavyweight<?> peer = captor;
        return peer == null ? hovered : peer;
    }

    /** Null where no component takes input. */
    static Heavyweight<?> peerAt(Point point) {
        TopLevel window = WindowManager.windowAt(point);
        if (window == null || window.blocker() != null) return null;
        return window.peerAt(point.x - window.bounds.x, point.y - window.bounds.y);
    }

    static void forget(Heavyweight<?> peer) {
        if (hovered == peer) hovered = null;
        if (captor == peer) captor = null;
    }

    static synchronized void update(Point point, int down, int modifiers, boolean byTouch) {
        boolean hasMoved = !point.equals(position);
        position = point;
        keys = modifiers;
        isTouch = byTouch;
        isKnown = true;
        Drag drag = Drag.current;
        if (drag != null) {
            buttons = down;
            captor = null;
            drag.follow(point, down | keys, down == 0);
            return;
        }
        hover(peerAt(point));
        if (hasMoved) move();
        for (int button = MouseEvent.BUTTON1; button <= MouseEvent.BUTTON3; button++) {
            int mask = InputEvent.getMaskForButton(button);
            if (((buttons ^ down) & mask) == 0) continue;
            if ((down & mask) != 0) press(button, mask);
            else release(button, mask);
        }
        Cursors.INSTANCE.update();
    }

    static synchronized void leave() {
        isKnown = false;
        hover(null);
    }

    /** A window has come or gone, maybe under a pointer at rest. */
    static void lookAgain() {
        EventQueue.invokeLater(() -> {
            synchronized (Pointer.class) {
                if (isKnown && Drag.current == null) hover(peerAt(position));
            }
            Cursors.INSTANCE.update();
        });
    }

    static synchronized void wheel(Point point, double across, double down, int modifiers) {
        update(point, buttons, modifiers, false);
        // As on X11, a turn across is one with Shift down.
        if (Math.abs(across) > Math.abs(down)) turn(0, across, InputEvent.SHIFT_DOWN_MASK);
        else if (down != 0) turn(1, down, 0);
    }

    private static void turn(int axis, double notches, int shift) {
        Heavyweight<?> peer = hovered;
        if (peer == null || !peer.isEnabled()) return;
        if (TURNED[axis] * notches < 0) TURNED[axis] = 0;
        int whole = (int) (TURNED[axis] += notches);
        TURNED[axis] -= whole;
        Point origin = peer.getLocationOnScreen();
        Heavyweight.post(
            new MouseWheelEvent(
                peer.target,
                MouseEvent.MOUSE_WHEEL,
                System.currentTimeMillis(),
                buttons | keys | shift,
                position.x - origin.x,
                position.y - origin.y,
                position.x,
                position.y,
                0,
                false,
                MouseWheelEvent.WHEEL_UNIT_SCROLL,
                LINES_PER_NOTCH,
                whole,
                notches
            )
        );
    }

    private static void hover(Heavyweight<?> peer) {
        if (peer == hovered) return;
        post(hovered, MouseEvent.MOUSE_EXITED, MouseEvent.NOBUTTON, 0);
        hovered = peer;
        post(peer, MouseEvent.MOUSE_ENTERED, MouseEvent.NOBUTTON, 0);
    }

    private static void move() {
        hasDragged |= position.distance(pressedAt) > (isTouch && buttons == 0 ? TOUCH_SLOP : SLOP);
        if (buttons == 0) post(hovered, MouseEvent.MOUSE_MOVED, MouseEvent.NOBUTTON, 0);
        else post(captor, MouseEvent.MOUSE_DRAGGED, MouseEvent.NOBUTTON, 0);
    }

    private static void press(int button, int mask) {
        if (buttons == 0) {
            TopLevel window = WindowManager.windowAt(position);
            captor = hovered;
            WindowManager.ungrabUnlessWithin(hovered == null ? null : window);
            if (window != null) WindowManager.select(window);
        }
        long now = System.currentTimeMillis();
        clicks = button == pressedButton && !hasDragged && now - pressTime <= DOUBLE_CLICK_TIME ? clicks + 1 : 1;
        pressedButton = button;
        pressedAt = position;
        pressTime = now;
        hasDragged = false;
        buttons |= mask;
        post(captor, MouseEvent.MOUSE_PRESSED, button, clicks);
    }

    private static void release(int button, int mask) {
        buttons &= ~mask;
        post(captor, MouseEvent.MOUSE_RELEASED, button, clicks);
        if (!hasDragged) post(captor, MouseEvent.MOUSE_CLICKED, button, clicks);
        if (buttons == 0) captor = null;
        ComposedText.followCaret();
    }

    private static void post(Heavyweight<?> peer, int id, int button, int count) {
        if (peer == null || !peer.isEnabled()) return;
        Point origin = peer.getLocationOnScreen();
        MouseEvent event = new MouseEvent(
            peer.target,
            id,
            System.currentTimeMillis(),
            buttons | keys,
            position.x - origin.x,
            position.y - origin.y,
            position.x,
            position.y,
            count,
            id == MouseEvent.MOUSE_PRESSED && button == MouseEvent.BUTTON3,
            button
        );
        AWTAccessor.getMouseEventAccessor().setCausedByTouchEvent(event, isTouch);
        Heavyweight.post(event);
    }

    @Override
    public int fillPointWithCoords(Point point) {
        point.setLocation(position);
        return 0;
    }

    @Override
    public boolean isWindowUnderMouse(Window window) {
        Heavyweight<?> peer = hovered;
        return peer != null && peer.window().target == window;
    }
}
