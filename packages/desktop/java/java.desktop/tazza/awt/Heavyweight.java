package tazza.awt;

import java.awt.AWTEvent;
import java.awt.AWTException;
import java.awt.BufferCapabilities;
import java.awt.Color;
import java.awt.Component;
import java.awt.Container;
import java.awt.Dimension;
import java.awt.Font;
import java.awt.FontMetrics;
import java.awt.Graphics;
import java.awt.GraphicsConfiguration;
import java.awt.Image;
import java.awt.ImageCapabilities;
import java.awt.Insets;
import java.awt.Point;
import java.awt.Rectangle;
import java.awt.RenderingHints;
import java.awt.SystemColor;
import java.awt.event.FocusEvent;
import java.awt.event.MouseEvent;
import java.awt.event.PaintEvent;
import java.awt.image.ColorModel;
import java.awt.image.VolatileImage;
import java.awt.peer.CanvasPeer;
import java.awt.peer.ComponentPeer;
import java.awt.peer.ContainerPeer;
import java.awt.peer.PanelPeer;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import sun.awt.AWTAccessor;
import sun.awt.PaintEventDispatcher;
import sun.awt.RepaintArea;
import sun.awt.SunToolkit;
import sun.awt.event.IgnorePaintEvent;
import sun.awt.image.OffScreenImage;
import sun.awt.image.SunVolatileImage;
import sun.font.FontDesignMetrics;
import sun.java2d.SunGraphics2D;
import sun.java2d.pipe.Region;

/**
 * The peer of a canvas or a panel, and the base of all others: a rectangle of its window's image. AWT changes the tree
 * of peers under its tree lock. The thread of events reads it with no lock.
 */
class Heavyweight<T extends Component> implements CanvasPeer, PanelPeer {
    static final AWTAccessor.ComponentAccessor COMPONENTS = AWTAccessor.getComponentAccessor();

    final T target;
    private final Heavyweight<?> parent;
    /** The front one is first. */
    private final List<Heavyweight<?>> children = new CopyOnWriteArrayList<>();
    private final RepaintArea dirty = new RepaintArea() {
        @Override
        protected void paintComponent(Component component, Graphics graphics) {
            paintBackground(graphics);
            component.paint(graphics);
        }
    };
    /** Within the parent. It is replaced, and never changed. */
    volatile Rectangle bounds;
    volatile boolean isVisible;
    volatile Region shape;

    Heavyweight(T target, Heavyweight<?> parent) {
        this.target = target;
        this.parent = parent;
        Rectangle place = COMPONENTS.getBounds(target);
        for (
            Container above = target.getParent();
            parent != null && above != parent.target;
            above = above.getParent()
        ) {
            place.translate(above.getX(), above.getY());
        }
        bounds = place;
    }

    Heavyweight(T target) {
        this(target, of(SunToolkit.getNativeContainer(target)));
    }

    /** Null if it has no peer, or is lightweight. */
    static Heavyweight<?> of(Component component) {
        ComponentPeer peer = component == null ? null : COMPONENTS.getPeer(component);
        return peer instanceof Heavyweight<?> heavyweight ? heavyweight : null;
    }

    static void post(AWTEvent event) {
        SunToolkit.postEvent(SunToolkit.targetToAppContext(event.getSource()), event);
    }

    /** Called once the peer is whole. */
    void open() {
        parent.children.add(0, this);
        setVisible(COMPONENTS.isVisible(target));
    }

    TopLevel window() {
        return parent.window();
    }

    /** Where it lies in its window. */
    Point origin() {
        Point origin = parent.origin();
        origin.translate(bounds.x, bounds.y);
        return origin;
    }

    /** The front heavyweight at a point of this one. */
    Heavyweight<?> peerAt(int x, int y) {
        if (!clientArea().contains(x, y)) return this;
        for (Heavyweight<?> child : children) {
            if (child.isVisible && child.outline().contains(x, y)) return child.peerAt(
                x - child.bounds.x,
                y - child.bounds.y
            );
        }
        return this;
    }

    boolean isEnabled() {
        return COMPONENTS.isEnabled(target) && (parent == null || parent.isEnabled());
    }

    /** In the coordinates of its parent. */
    final Region outline() {
        Rectangle place = bounds;
        Region own = shape;
        Region whole = Region.getInstance(place);
        return own == null ? whole : whole.getIntersection(own.getTranslatedRegion(place.x, place.y));
    }

    final Region clientArea() {
        Insets insets = getInsets();
        return Region.getInstanceXYXY(
            insets.left,
            insets.top,
            bounds.width - insets.right,
            bounds.height - insets.bottom
        );
    }

    /** What shows of it and its children. */
    Region visibleArea() {
        if (!isVisible) return Region.EMPTY_REGION;
        Region area = outline().getIntersection(parent.visibleArea()).getIntersection(parent.clientArea());
        for (Heavyweight<?> sibling : parent.children) {
            if (sibling == this) break;
            if (sibling.isVisible) area = area.getDifference(sibling.outline());
        }
        return area.getTranslatedRegion(-bounds.x, -bounds.y);
    }

    /** Has a part of it painted anew, with its children. */
    void expose(Rectangle area) {
        Rectangle part = area.intersection(new Rectangle(bounds.getSize()));
        if (!isVisible || !window().isVisible || part.isEmpty()) return;
        PaintEventDispatcher dispatcher = PaintEventDispatcher.getPaintEventDispatcher();
        if (COMPONENTS.getIgnoreRepaint(target)) {
            erase(part);
        } else {
            PaintEvent event = dispatcher.createPaintEvent(target, part.x, part.y, part.width, part.height);
            if (event != null) post(event);
        }
        for (Heavyweight<?> child : children) {
            child.expose(new Rectangle(part.x - child.bounds.x, part.y - child.bounds.y, part.width, part.height));
        }
    }

    final void expose() {
        expose(new Rectangle(bounds.getSize()));
    }

    private void erase(Rectangle part) {
        Graphics graphics = getGraphics();
        graphics.clipRect(part.x, part.y, part.width, part.height);
        paintBackground(graphics);
        graphics.dispose();
    }

    /** Draws what lies under the component's own painting. */
    void paintBackground(Graphics graphics) {
        if (!COMPONENTS.getBackgroundEraseDisabled(target)) graphics.clearRect(0, 0, bounds.width, bounds.height);
    }

    @Override
    public Graphics getGraphics() {
        Region area = visibleArea().getIntersection(clientArea());
        for (Heavyweight<?> child : children) {
            if (child.isVisible) area = area.getDifference(child.outline());
        }
        return graphicsOf(area);
    }

    final Graphics graphicsOf(Region area) {
        Color foreground = target.getForeground();
        Color background = target.getBackground();
        SunGraphics2D graphics = new SunGraphics2D(
            window().surface(),
            foreground == null ? SystemColor.windowText : foreground,
            background == null ? SystemColor.window : background,
            target.getFont()
        );
        Point origin = origin();
        graphics.constrain(origin.x, origin.y, bounds.width, bounds.height, area);
        graphics.setRenderingHint(RenderingHints.KEY_TEXT_ANTIALIASING, RenderingHints.VALUE_TEXT_ANTIALIAS_ON);
        return graphics;
    }

    @Override
    public void coalescePaintEvent(PaintEvent event) {
        if (!(event instanceof IgnorePaintEvent)) dirty.add(event.getUpdateRect(), event.getID());
    }

    @Override
    public void handleEvent(AWTEvent event) {
        if (event instanceof PaintEvent) {
            dirty.paint(target, false);
        } else if (event.getID() == MouseEvent.MOUSE_PRESSED && event.getSource() == target) {
            boolean wantsFocus = !((MouseEvent) event).isConsumed() && !target.isFocusOwner();
            if (wantsFocus && Focus.shouldFocusOnClick(target)) Focus.requestFocusFor(
                target,
                FocusEvent.Cause.MOUSE_EVENT
            );
        }
    }

    @Override
    public void paint(Graphics graphics) {
        target.paint(graphics);
    }

    @Override
    public void print(Graphics graphics) {
        target.print(graphics);
    }

    @Override
    public void setVisible(boolean visible) {
        if (isVisible == visible) return;
        isVisible = visible;
        if (visible) expose();
        else parent.expose(bounds);
    }

    @Override
    public void setBounds(int x, int y, int width, int height, int operation) {
        Rectangle old = bounds;
        bounds = new Rectangle(x, y, width, height);
        if (isVisible && !old.equals(bounds)) parent.expose(old.union(bounds));
    }

    @Override
    public void applyShape(Region region) {
        Region old = shape;
        shape = region;
        if (isVisible && (old == null ? region != null : !old.equals(region))) parent.expose(bounds);
    }

    @Override
    public void setZOrder(ComponentPeer above) {
        if (parent == null || parent.children.indexOf(this) == parent.children.indexOf(above) + 1) return;
        parent.children.remove(this);
        parent.children.add(parent.children.indexOf(above) + 1, this);
        if (isVisible) parent.expose(bounds);
    }

    @Override
    public void dispose() {
        setVisible(false);
        if (parent != null) parent.children.remove(this);
        Pointer.forget(this);
        DisplayToolkit.disposed(target, this);
    }

    @Override
    public boolean requestFocus(
        Component child,
        boolean isTemporary,
        boolean mayChangeWindow,
        long time,
        FocusEvent.Cause cause
    ) {
        return Focus.INSTANCE.request(this, child, isTemporary, mayChangeWindow, time, cause);
    }

    @Override
    public boolean isFocusable() {
        return false;
    }

    @Override
    public Point getLocationOnScreen() {
        Point point = origin();
        Rectangle frame = window().bounds;
        point.translate(frame.x, frame.y);
        return point;
    }

    @Override
    public Insets getInsets() {
        return new Insets(0, 0, 0, 0);
    }

    @Override
    public Dimension getPreferredSize() {
        return getMinimumSize();
    }

    @Override
    public Dimension getMinimumSize() {
        return bounds.getSize();
    }

    @Override
    public void setBackground(Color color) {
        expose();
    }

    @Override
    public void setForeground(Color color) {}

    @Override
    public void setFont(Font font) {}

    @Override
    public void setEnabled(boolean isEnabled) {}

    @Override
    public void updateCursorImmediately() {
        Cursors.INSTANCE.update();
    }

    @Override
    public boolean handlesWheelScrolling() {
        return false;
    }

    @Override
    public FontMetrics getFontMetrics(Font font) {
        return FontDesignMetrics.getMetrics(font);
    }

    @Override
    public ColorModel getColorModel() {
        return ScreenConfiguration.OPAQUE;
    }

    @Override
    public GraphicsConfiguration getGraphicsConfiguration() {
        return Screen.get().configuration;
    }

    @Override
    public GraphicsConfiguration getAppropriateGraphicsConfiguration(GraphicsConfiguration configuration) {
        return configuration;
    }

    @Override
    public boolean updateGraphicsData(GraphicsConfiguration configuration) {
        return false;
    }

    @Override
    public Image createImage(int width, int height) {
        ColorModel model = getColorModel();
        return new OffScreenImage(target, model, model.createCompatibleWritableRaster(width, height), false);
    }

    @Override
    public VolatileImage createVolatileImage(int width, int height) {
        ImageCapabilities inHeap = new ImageCapabilities(false);
        return new SunVolatileImage(
            target,
            getGraphicsConfiguration(),
            width,
            height,
            null,
            VolatileImage.OPAQUE,
            inHeap,
            0
        ) {};
    }

    /** AWT then makes a strategy that copies a back buffer. */
    @Override
    public void createBuffers(int count, BufferCapabilities capabilities) throws AWTException {
        throw new AWTException("Page flipping is not supported");
    }

    @Override
    public Image getBackBuffer() {
        throw new IllegalStateException("Buffers have not been created");
    }

    @Override
    public void flip(int left, int top, int right, int bottom, BufferCapabilities.FlipContents action) {
        throw new IllegalStateException("Buffers have not been created");
    }

    @Override
    public void destroyBuffers() {}

    @Override
    public boolean isReparentSupported() {
        return false;
    }

    @Override
    public void reparent(ContainerPeer container) {
        throw new UnsupportedOperationException("A peer cannot change its parent");
    }

    @Override
    public boolean canDetermineObscurity() {
        return true;
    }

    /** A window's image is whole whatever covers it, so Swing may scroll by copying. */
    @Override
    public boolean isObscured() {
        return false;
    }

    @Override
    public void layout() {}

    @Override
    public void beginValidate() {}

    @Override
    public void endValidate() {}

    @Override
    public void beginLayout() {}

    @Override
    public void endLayout() {}
}
