package tazza.awt;

import java.awt.Point;
import java.util.ArrayList;
import java.util.List;
import sun.awt.UngrabEvent;

/** The order of the windows that show. Its lock is held over no call into the program. */
final class WindowManager {
    /** From the back to the front. It is replaced, and never changed. */
    private static volatile List<TopLevel> stack = List.of();
    /** The window whose menu is open, which wants to hear of a click elsewhere. */
    private static volatile TopLevel grabber;

    private WindowManager() {}

    static List<TopLevel> stack() {
        return stack;
    }

    static TopLevel find(int id) {
        for (TopLevel window : stack) {
            if (window.id == id) return window;
        }
        return null;
    }

    static TopLevel windowAt(Point point) {
        TopLevel front = null;
        for (TopLevel window : stack) {
            if (window.covers(point)) front = window;
        }
        return front;
    }

    static void add(TopLevel window) {
        raise(window);
        if (window.target.isAutoRequestFocus() && window.takesFocus()) Focus.INSTANCE.activate(window);
    }

    static void remove(TopLevel window) {
        synchronized (WindowManager.class) {
            List<TopLevel> order = new ArrayList<>(stack);
            order.remove(window);
            restack(order);
        }
        if (grabber == window) grabber = null;
        Focus.INSTANCE.leave(window);
    }

    /** What a click on a window does. */
    static void select(TopLevel window) {
        raise(window);
        while (window.blocker() != null) window = window.blocker();
        TopLevel active = Focus.INSTANCE.active();
        // A popup leaves the focus to its owner, or to another window of that owner's.
        while (window != null && !window.takesFocus()) {
            window = window.owner();
            if (window != null && active != null && active.isWithin(window)) return;
        }
        if (window != null) Focus.INSTANCE.activate(window);
    }

    /** The windows that it owns come with it, and a dialog that blocks it stays in front. */
    static synchronized void raise(TopLevel window) {
        List<TopLevel> order = new ArrayList<>(stack);
        for (TopLevel next = window; next != null; next = next.blocker()) {
            if (!next.isVisible) continue;
            List<TopLevel> family = familyOf(next, order);
            order.removeAll(family);
            order.addAll(family);
        }
        restack(order);
    }

    static synchronized void lower(TopLevel window) {
        if (!stack.contains(window)) return;
        List<TopLevel> order = new ArrayList<>(stack);
        order.remove(window);
        int place = order.indexOf(window.owner()) + 1;
        for (int i = 0; i < order.size(); i++) {
            if (order.get(i).blocker() == window) place = Math.max(place, i + 1);
        }
        order.add(place, window);
        restack(order);
    }

    private static List<TopLevel> familyOf(TopLevel head, List<TopLevel> windows) {
        List<TopLevel> family = new ArrayList<>(List.of(head));
        for (TopLevel window : windows) {
            if (window != head && window.isWithin(head)) family.add(window);
        }
        return family;
    }

    private static void restack(List<TopLevel> order) {
        List<TopLevel> sorted = new ArrayList<>();
        int ordinary = 0;
        for (TopLevel window : order) sorted.add(isOnTop(window, order) ? sorted.size() : ordinary++, window);
        if (sorted.equals(stack)) return;
        stack = sorted;
        announceStack();
        Pointer.lookAgain();
    }

    /** A dialog must not hide behind a window that it blocks. */
    private static boolean isOnTop(TopLevel window, List<TopLevel> windows) {
        if (window.target.isAlwaysOnTop()) return true;
        for (TopLevel other : windows) {
            if (other.blocker() == window && isOnTop(other, windows)) return true;
        }
        return false;
    }

    static synchronized void announceStack() {
        int[] ids = new int[stack.size()];
        for (int i = 0; i < ids.length; i++) ids[i] = stack.get(i).id;
        TopLevel active = Focus.INSTANCE.active();
        new Message("stack").with("ids", ids).with("active", active == null ? 0 : active.id).send();
    }

    /** For a display that has just opened, as after a reload of its page. */
    static void announceAll() {
        for (TopLevel window : stack) window.introduce();
        announceStack();
        Cursors.INSTANCE.reset();
        ComposedText.reset();
    }

    static void grab(TopLevel window) {
        grabber = window;
    }

    static void ungrab(TopLevel window) {
        if (grabber == window) grabber = null;
    }

    /** @param pressed null for the desktop or a frame */
    static void ungrabUnlessWithin(TopLevel pressed) {
        TopLevel window = grabber;
        if (window == null || (pressed != null && pressed.isWithin(window))) return;
        grabber = null;
        Heavyweight.post(new UngrabEvent(window.target));
    }
}
