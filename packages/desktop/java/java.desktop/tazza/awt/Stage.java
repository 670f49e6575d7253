package tazza.awt;

import java.awt.BorderLayout;
import java.awt.Component;
import java.awt.Container;
import java.awt.Graphics;
import java.awt.Panel;
import java.awt.Point;
import java.awt.Rectangle;
import java.awt.event.FocusEvent;
import javax.swing.JComponent;
import javax.swing.JPanel;
import sun.java2d.pipe.Region;

/**
 * Holds the Swing components that draw one of AWT's widgets, or a menu bar. It names the window as its parent, so that
 * Swing paints them and opens their popups, but the window does not count it among its children.
 */
@SuppressWarnings("serial")
final class Stage extends Panel {
    final Peer peer;
    private final Heavyweight<?> owner;
    private final JPanel root = new JPanel(new BorderLayout()) {
        @Override
        public boolean isValidateRoot() {
            return true;
        }
    };

    /** Its bounds are within the owner. */
    final class Peer extends Heavyweight<Stage> {
        private Peer() {
            super(Stage.this, null);
        }

        @Override
        void open() {}

        @Override
        TopLevel window() {
            return owner.window();
        }

        @Override
        Point origin() {
            Point origin = owner.origin();
            origin.translate(bounds.x, bounds.y);
            return origin;
        }

        @Override
        public Graphics getGraphics() {
            Region area = owner.visibleArea();
            if (owner.target instanceof Container) area = area.getDifference(owner.clientArea());
            return graphicsOf(area.getTranslatedRegion(-bounds.x, -bounds.y));
        }

        @Override
        public void setVisible(boolean visible) {}

        @Override
        public void setBounds(int x, int y, int width, int height, int operation) {}

        @Override
        public boolean requestFocus(
            Component child,
            boolean isTemporary,
            boolean mayChangeWindow,
            long time,
            FocusEvent.Cause cause
        ) {
            return false;
        }
    }

    Stage(Heavyweight<?> owner) {
        super(null);
        this.owner = owner;
        peer = new Peer();
        setFocusable(false);
        root.setFocusable(false);
        add(root);
        Heavyweight.COMPONENTS.setGraphicsConfiguration(this, Screen.get().configuration);
        addNotify();
        Heavyweight.COMPONENTS.setParent(this, owner.window().target);
    }

    /** The widget has the focus in their place. */
    void setContent(JComponent content) {
        refuseFocus(content);
        root.removeAll();
        root.add(content);
    }

    private static void refuseFocus(Component component) {
        component.setFocusable(false);
        if (component instanceof Container container) {
            for (Component child : container.getComponents()) refuseFocus(child);
        }
    }

    void place(Rectangle area) {
        peer.bounds = area;
        Heavyweight.COMPONENTS.setSize(this, area.width, area.height);
        root.setSize(area.width, area.height);
    }

    JComponent root() {
        root.validate();
        return root;
    }

    void close() {
        Heavyweight.COMPONENTS.setParent(this, null);
        removeNotify();
    }

    @Override
    public int getX() {
        return peer.origin().x;
    }

    @Override
    public int getY() {
        return peer.origin().y;
    }

    /** The window's layout does not depend on it. */
    @Override
    public void invalidate() {}
}
