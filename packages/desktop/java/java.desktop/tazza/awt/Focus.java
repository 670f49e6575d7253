package tazza.awt;

import java.awt.Component;
import java.awt.KeyboardFocusManager;
import java.awt.Window;
import java.awt.event.FocusEvent;
import java.awt.event.WindowEvent;
import sun.awt.AWTAccessor;
import sun.awt.KeyboardFocusManagerPeerImpl;
import sun.awt.SunToolkit;
import sun.awt.TimedWindowEvent;

/** Which window has the keyboard: the active one, while the display itself has it. */
final class Focus extends KeyboardFocusManagerPeerImpl {
    static final Focus INSTANCE = new Focus();

    private volatile TopLevel active;
    private volatile Window focusedWindow;
    private volatile Component owner;
    private boolean isDisplayFocused = true;

    private Focus() {}

    TopLevel active() {
        return active;
    }

    void activate(TopLevel window) {
        synchronized (this) {
            if (active == window) return;
            active = window;
            tellAwt();
        }
        WindowManager.announceStack();
    }

    /** Passes the focus on from a window that can no longer have it. */
    void leave(TopLevel window) {
        if (active != window) return;
        TopLevel heir = null;
        for (TopLevel other : WindowManager.stack()) {
            if (other != window && other.takesFocus()) heir = other;
        }
        TopLevel above = window.owner();
        activate(above != null && above.takesFocus() ? above : heir);
    }

    void setDisplayFocused(boolean hasFocus) {
        if (!hasFocus) {
            Keyboard.releaseAll();
            WindowManager.ungrabUnlessWithin(null);
        }
        synchronized (this) {
            isDisplayFocused = hasFocus;
            tellAwt();
        }
    }

    /** AWT's focus manager derives the events of activation, and those of components, from these two. */
    private void tellAwt() {
        Window old = focusedWindow;
        Window now = isDisplayFocused && active != null ? active.target : null;
        if (old == now) return;
        focusedWindow = now;
        if (old != null) post(old, WindowEvent.WINDOW_LOST_FOCUS, now);
        if (now != null) post(now, WindowEvent.WINDOW_GAINED_FOCUS, old);
    }

    private static void post(Window window, int id, Window opposite) {
        WindowEvent event = new TimedWindowEvent(window, id, opposite, System.currentTimeMillis());
        SunToolkit.postEvent(
            SunToolkit.targetToAppContext(window),
            AWTAccessor.getSequencedEventAccessor().create(event)
        );
    }

    boolean request(
        Heavyweight<?> peer,
        Component child,
        boolean isTemporary,
        boolean mayChangeWindow,
        long time,
        FocusEvent.Cause cause
    ) {
        Component target = peer.target;
        if (processSynchronousLightweightTransfer(target, child, isTemporary, mayChangeWindow, time)) return true;
        int outcome = shouldNativelyFocusHeavyweight(target, child, isTemporary, mayChangeWindow, time, cause);
        if (outcome != SNFH_SUCCESS_PROCEED) return outcome == SNFH_SUCCESS_HANDLED;
        TopLevel window = peer.window();
        // Or else two windows that ask as they are activated would trade the focus for ever.
        boolean isSettled = KeyboardFocusManager.getCurrentKeyboardFocusManager().getFocusedWindow() == focusedWindow;
        if (mayChangeWindow && isSettled && window != active && window.takesFocus()) activate(window);
        if (focusedWindow == window.target) return deliverFocus(
            child,
            target,
            isTemporary,
            mayChangeWindow,
            time,
            cause,
            owner
        );
        // AWT remembers the component, and asks again when its window gains the focus.
        removeLastFocusRequest(target);
        return false;
    }

    @Override
    public Window getCurrentFocusedWindow() {
        return focusedWindow;
    }

    @Override
    public void setCurrentFocusedWindow(Window window) {
        activate((TopLevel) Heavyweight.of(window));
    }

    @Override
    public Component getCurrentFocusOwner() {
        return owner;
    }

    @Override
    public void setCurrentFocusOwner(Component component) {
        owner = component;
        if (component != null) ComposedText.followCaret();
    }
}
