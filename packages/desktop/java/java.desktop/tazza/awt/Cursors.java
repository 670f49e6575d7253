package tazza.awt;

import java.awt.Component;
import java.awt.Cursor;
import java.awt.Image;
import java.awt.Point;
import sun.awt.CustomCursor;
import sun.awt.GlobalCursorManager;

/** Tells the display the cursor of the component under the pointer. */
final class Cursors extends GlobalCursorManager {
    static final Cursors INSTANCE = new Cursors();
    /** What CSS calls the predefined cursors, by their types. */
    private static final String[] NAMES = {
        "default",
        "crosshair",
        "text",
        "wait",
        "sw-resize",
        "se-resize",
        "nw-resize",
        "ne-resize",
        "n-resize",
        "s-resize",
        "w-resize",
        "e-resize",
        "pointer",
        "move",
    };

    /** A cursor of CSS that AWT does not predefine. */
    @SuppressWarnings("serial")
    static final class Named extends Cursor {
        Named(String name) {
            super(name);
        }
    }

    @SuppressWarnings("serial")
    static final class Drawn extends CustomCursor {
        // The superclass's constructor sets these, so they have no initializers.
        private int[] pixels;
        private int width;
        private Point hotSpot;

        Drawn(Image image, Point hotSpot, String name) {
            super(image, hotSpot, name);
        }

        @Override
        protected void createNativeCursor(Image image, int[] argb, int columns, int rows, int x, int y) {
            pixels = argb;
            width = columns;
            hotSpot = new Point(x, y);
        }
    }

    private Cursor shown;

    private Cursors() {}

    void update() {
        Heavyweight<?> peer = Pointer.under();
        if (peer != null) updateCursorLater(peer.target);
        else if (Drag.current == null) show(null);
    }

    synchronized void reset() {
        shown = null;
    }

    synchronized void show(Cursor cursor) {
        if (cursor == null) cursor = Cursor.getDefaultCursor();
        if (cursor == shown) return;
        shown = cursor;
        if (cursor instanceof Drawn drawn) {
            new Message("drawn cursor")
                .with("x", drawn.hotSpot.x)
                .with("y", drawn.hotSpot.y)
                .withImage(drawn.pixels, drawn.width)
                .send();
        } else {
            new Message("cursor")
                .with("name", cursor instanceof Named ? cursor.getName() : NAMES[Math.max(cursor.getType(), 0)])
                .send();
        }
    }

    @Override
    protected void setCursor(Component component, Cursor cursor, boolean useCache) {
        if (Drag.current == null) show(cursor);
    }

    @Override
    protected void getCursorPos(Point point) {
        point.setLocation(Pointer.position());
    }

    @Override
    protected Point getLocationOnScreen(Component component) {
        return component.getLocationOnScreen();
    }

    @Override
    protected Component findHeavyweightUnderCursor(boolean useCache) {
        Heavyweight<?> peer = Pointer.under();
        return peer == null ? null : peer.target;
    }
}
