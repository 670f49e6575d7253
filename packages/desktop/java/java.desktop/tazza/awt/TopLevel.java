package tazza.awt;

import java.awt.AlphaComposite;
import java.awt.Color;
import java.awt.Dialog;
import java.awt.Dimension;
import java.awt.EventQueue;
import java.awt.Font;
import java.awt.Frame;
import java.awt.Graphics2D;
import java.awt.Image;
import java.awt.Insets;
import java.awt.MenuBar;
import java.awt.Point;
import java.awt.Rectangle;
import java.awt.SystemColor;
import java.awt.Window;
import java.awt.event.ComponentEvent;
import java.awt.event.WindowEvent;
import java.awt.image.BufferedImage;
import java.awt.peer.DialogPeer;
import java.awt.peer.FramePeer;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import sun.awt.AWTAccessor;
import sun.awt.SunToolkit;
import sun.java2d.pipe.Region;
import sun.java2d.pipe.SpanIterator;

/** The peer of a window, a frame or a dialog. The display draws the frame over the insets of its image. */
class TopLevel extends Heavyweight<Window> implements FramePeer, DialogPeer {
    private static final AtomicInteger IDS = new AtomicInteger();
    /** Room for the buttons of a title bar. */
    private static final int LEAST_WIDTH = 120;
    private static final int ICON_SIZE = 32;

    final int id = IDS.incrementAndGet();
    private final boolean isDecorated;
    private final AtomicReference<Rectangle> wantedByUser = new AtomicReference<>();
    private final Object surfaceLock = new Object();
    private WindowSurface surface;
    private volatile TopLevel blocker;
    private volatile MenuStrip menus;
    private volatile int state;
    /** To which it returns from being maximized. */
    private volatile Rectangle normalBounds;
    private volatile String files = "none";

    TopLevel(Window target) {
        super(target, null);
        isDecorated = target instanceof Frame frame
            ? !frame.isUndecorated()
            : target instanceof Dialog dialog && !dialog.isUndecorated();
        if (target.getShape() != null) shape = Region.getInstance(target.getShape(), null);
        if (target instanceof Frame frame) state = frame.getExtendedState();
    }

    @Override
    void open() {
        if (!target.isBackgroundSet()) target.setBackground(SystemColor.window);
        if (!target.isForegroundSet()) target.setForeground(SystemColor.windowText);
        if (!target.isFontSet()) target.setFont(new Font(Font.DIALOG, Font.PLAIN, 12));
    }

    @Override
    TopLevel window() {
        return this;
    }

    @Override
    Point origin() {
        return new Point();
    }

    @Override
    Region visibleArea() {
        return Region.getInstanceXYWH(0, 0, bounds.width, bounds.height);
    }

    /** Null on the display's frame. */
    @Override
    Heavyweight<?> peerAt(int x, int y) {
        if (clientArea().contains(x, y) && !isMinimized()) return super.peerAt(x, y);
        MenuStrip strip = menus;
        return strip != null && !isMinimized() && strip.peer().bounds.contains(x, y) ? strip.peer() : null;
    }

    /** Whether it covers a point of the screen. A minimized window is only its title bar. */
    boolean covers(Point point) {
        return outline().contains(point.x, point.y) && (!isMinimized() || point.y < bounds.y + frameInsets().top);
    }

    TopLevel owner() {
        return (TopLevel) of(target.getOwner());
    }

    /** The window that shows in its place. */
    TopLevel standIn() {
        return this;
    }

    /** The window that shows for the dialog that blocks this one, if one does. */
    TopLevel blocker() {
        TopLevel dialog = blocker;
        return dialog == null ? null : dialog.standIn();
    }

    boolean isWithin(TopLevel ancestor) {
        for (Window window = target; window != null; window = window.getOwner()) {
            if (window == ancestor.target) return true;
        }
        return false;
    }

    boolean isMinimized() {
        return (state & Frame.ICONIFIED) != 0;
    }

    /** It may call the program's policy of traversal, so no lock may be held. */
    boolean takesFocus() {
        return isVisible && blocker == null && !isMinimized() && target.isFocusableWindow();
    }

    MenuStrip menus() {
        return menus;
    }

    WindowSurface surface() {
        Color background = COMPONENTS.getBackground(target);
        int pixel = background == null ? -1 : background.getRGB();
        synchronized (surfaceLock) {
            WindowSurface old = surface;
            surface = WindowSurface.fit(old, this, bounds, pixel >>> 24 != 255, pixel);
            if (surface != old && isVisible) surface.attach();
            return surface;
        }
    }

    Insets frameInsets() {
        return isDecorated ? (Insets) Screen.get().frame.clone() : new Insets(0, 0, 0, 0);
    }

    @Override
    public Insets getInsets() {
        Insets insets = frameInsets();
        MenuStrip strip = menus;
        if (strip != null) insets.top += strip.height;
        return insets;
    }

    /** Tells the display all but the pixels and the icon. */
    void announce() {
        if (!isVisible) return;
        String title = target instanceof Frame frame
            ? frame.getTitle()
            : target instanceof Dialog dialog ? dialog.getTitle() : null;
        Dimension least = leastSize();
        boolean isResizable = isResizable();
        int opacity = Math.round(target.getOpacity() * 100);
        // So that the last message has the last bounds.
        synchronized (surfaceLock) {
            new Message("window")
                .with("id", id)
                .with("x", bounds.x)
                .with("y", bounds.y)
                .with("width", bounds.width)
                .with("height", bounds.height)
                .with("minWidth", least.width)
                .with("minHeight", least.height)
                .with("title", title == null ? "" : title)
                .with("kind", !isDecorated ? "plain" : target instanceof Frame ? "frame" : "dialog")
                .with("state", isMinimized() ? "minimized" : isMaximized() ? "maximized" : "normal")
                .with("isResizable", isResizable)
                .with("isBlocked", blocker != null)
                .with("opacity", opacity)
                .with("shape", spansOf(shape))
                .with("files", files)
                .send();
        }
    }

    /** Tells a display that has not seen this window. */
    void introduce() {
        announce();
        surface().attach();
        updateIconImages();
    }

    /** An empty box comes first, since no boxes would mean the whole window. */
    private static int[] spansOf(Region region) {
        if (region == null) return new int[0];
        IntStream.Builder edges = IntStream.builder().add(0).add(0).add(0).add(0);
        int[] box = new int[4];
        for (SpanIterator spans = region.getSpanIterator(); spans.nextSpan(box);) {
            for (int edge : box) edges.add(edge);
        }
        return edges.build().toArray();
    }

    private boolean isResizable() {
        return target instanceof Frame frame
            ? frame.isResizable()
            : target instanceof Dialog dialog && dialog.isResizable();
    }

    private boolean isMaximized() {
        return (state & Frame.MAXIMIZED_BOTH) == Frame.MAXIMIZED_BOTH;
    }

    private Dimension leastSize() {
        Insets insets = getInsets();
        Dimension least = target.isMinimumSizeSet() ? target.getMinimumSize() : new Dimension();
        return new Dimension(Math.max(least.width, LEAST_WIDTH), Math.max(least.height, insets.top + insets.bottom));
    }

    @Override
    public void setVisible(boolean visible) {
        if (isVisible == visible) return;
        if (!visible) {
            isVisible = false;
            WindowManager.remove(this);
            Display.attach(id, null, 0, 0, false);
            return;
        }
        place();
        files = target instanceof Dialog ? FileTransfers.offeredIn(target) : "none";
        isVisible = true;
        introduce();
        WindowManager.add(this);
        expose();
    }

    /** As a window manager would, keeps a decorated window on the screen. */
    private void place() {
        Rectangle screen = Screen.get().bounds();
        Rectangle place = new Rectangle(bounds);
        if (isDecorated) {
            Dimension least = leastSize();
            if (isResizable()) place.setSize(
                Math.min(place.width, screen.width),
                Math.min(place.height, screen.height)
            );
            place.setSize(Math.max(place.width, least.width), Math.max(place.height, least.height));
            if (!isVisible && target.isLocationByPlatform()) {
                place.setLocation((screen.width - place.width) / 2, (screen.height - place.height) / 2);
            }
            place.x = Math.max(0, Math.min(place.x, screen.width - place.width));
            place.y = Math.max(0, Math.min(place.y, screen.height - place.height));
        }
        if (isMaximized() && (!isVisible || normalBounds == null)) normalBounds = place;
        reshapeTarget(isMaximized() ? maximizedBounds() : place);
    }

    private Rectangle maximizedBounds() {
        Rectangle screen = Screen.get().bounds();
        Rectangle wanted = ((Frame) target).getMaximizedBounds();
        if (wanted == null) return screen;
        int x = wanted.x == Integer.MAX_VALUE ? 0 : wanted.x;
        int y = wanted.y == Integer.MAX_VALUE ? 0 : wanted.y;
        return new Rectangle(x, y, Math.min(wanted.width, screen.width), Math.min(wanted.height, screen.height));
    }

    void screenChanged(boolean isRescaled) {
        Rectangle screen = Screen.get().bounds();
        if (
            isMaximized() || bounds.x + LEAST_WIDTH > screen.width || bounds.y + frameInsets().top > screen.height
        ) place();
        if (isRescaled) expose();
    }

    @Override
    public void setBounds(int x, int y, int width, int height, int operation) {
        Rectangle wanted = new Rectangle(x, y, width, height);
        if (isVisible && isMaximized() && !wanted.equals(bounds)) changeState(state & ~Frame.MAXIMIZED_BOTH);
        reshape(wanted);
    }

    /** Of the sizes that come while the program is busy, it is given only the last. */
    void reshapeByUser(Rectangle wanted) {
        if (wantedByUser.getAndSet(wanted) == null) EventQueue.invokeLater(() ->
            reshapeTarget(wantedByUser.getAndSet(null))
        );
    }

    private void reshapeTarget(Rectangle wanted) {
        COMPONENTS.setLocation(target, wanted.x, wanted.y);
        COMPONENTS.setSize(target, wanted.width, wanted.height);
        reshape(wanted);
    }

    private void reshape(Rectangle wanted) {
        Rectangle old = bounds;
        if (old.equals(wanted)) return;
        bounds = wanted;
        announce();
        if (old.x != wanted.x || old.y != wanted.y) post(new ComponentEvent(target, ComponentEvent.COMPONENT_MOVED));
        if (old.width != wanted.width || old.height != wanted.height) resized();
    }

    private void resized() {
        MenuStrip strip = menus;
        if (strip != null) strip.fit();
        post(new ComponentEvent(target, ComponentEvent.COMPONENT_RESIZED));
        // After the layout, which that event brings about.
        EventQueue.invokeLater(this::expose);
    }

    @Override
    void expose(Rectangle area) {
        super.expose(area);
        MenuStrip strip = menus;
        if (strip != null && area.intersects(strip.peer().bounds)) strip.repaint();
    }

    /** Does what the user asks of the frame. */
    void obey(String command) {
        WindowManager.ungrabUnlessWithin(null);
        if (blocker != null || command.equals("activate")) {
            WindowManager.select(this);
            return;
        }
        switch (command) {
            case "close" -> post(new WindowEvent(target, WindowEvent.WINDOW_CLOSING));
            case "maximize" -> EventQueue.invokeLater(() -> setState((state | Frame.MAXIMIZED_BOTH) & ~Frame.ICONIFIED)
            );
            case "minimize" -> EventQueue.invokeLater(() -> setState(state | Frame.ICONIFIED));
            case "restore" -> EventQueue.invokeLater(() ->
                setState(isMinimized() ? state & ~Frame.ICONIFIED : Frame.NORMAL)
            );
            case "download" -> FileTransfers.download(this);
            default -> {}
        }
    }

    @Override
    public void setState(int wanted) {
        if (wanted == state || !(target instanceof Frame)) return;
        boolean wasMaximized = isMaximized();
        boolean wasMinimized = isMinimized();
        changeState(wanted);
        if (!isVisible) return;
        if (isMaximized() && !wasMaximized) {
            normalBounds = bounds;
            reshapeTarget(maximizedBounds());
        } else if (wasMaximized && !isMaximized()) {
            reshapeTarget(normalBounds);
        }
        announce();
        if (isMinimized()) {
            Focus.INSTANCE.leave(this);
        } else if (wasMinimized) {
            WindowManager.select(this);
            expose();
        }
    }

    private void changeState(int wanted) {
        int old = state;
        state = wanted;
        AWTAccessor.getFrameAccessor().setExtendedState((Frame) target, wanted);
        if (((old ^ wanted) & Frame.ICONIFIED) != 0) {
            post(
                new WindowEvent(target, isMinimized() ? WindowEvent.WINDOW_ICONIFIED : WindowEvent.WINDOW_DEICONIFIED)
            );
        }
        post(new WindowEvent(target, WindowEvent.WINDOW_STATE_CHANGED, old, wanted));
    }

    @Override
    public int getState() {
        return state;
    }

    @Override
    public void setMenuBar(MenuBar bar) {
        if (menus != null) menus.close();
        menus = bar == null ? null : new MenuStrip(this, bar);
        resized();
    }

    @Override
    public void dispose() {
        super.dispose();
        if (menus != null) menus.close();
        menus = null;
        synchronized (surfaceLock) {
            surface = null;
        }
    }

    @Override
    public void toFront() {
        if (!isVisible) return;
        setState(state & ~Frame.ICONIFIED);
        WindowManager.raise(this);
        if (target.isAutoRequestFocus() && takesFocus()) Focus.INSTANCE.activate(this);
    }

    @Override
    public void toBack() {
        WindowManager.lower(this);
    }

    @Override
    public void updateAlwaysOnTopState() {
        if (isVisible) WindowManager.raise(this);
    }

    @Override
    public void blockWindows(List<Window> windows) {
        for (Window window : windows) {
            if (of(window) instanceof TopLevel peer) peer.setModalBlocked((Dialog) target, true);
        }
    }

    @Override
    public void setModalBlocked(Dialog dialog, boolean isBlocked) {
        blocker = isBlocked ? (TopLevel) of(dialog) : null;
        announce();
    }

    @Override
    public void updateIconImages() {
        if (!isVisible || !isDecorated) return;
        List<Image> images = target.getIconImages();
        BufferedImage icon = images.isEmpty() ? null : SunToolkit.getScaledIconImage(images, ICON_SIZE, ICON_SIZE);
        if (icon == null) return;
        int[] pixels = icon.getRGB(0, 0, ICON_SIZE, ICON_SIZE, null, 0, ICON_SIZE);
        new Message("icon").with("id", id).withImage(pixels, ICON_SIZE).send();
    }

    /** Swing paints a translucent window over its old contents, and then asks for this: the whole, painted anew. */
    @Override
    public void updateWindow() {
        if (!isVisible || target.isOpaque()) return;
        WindowSurface now = surface();
        BufferedImage image = new BufferedImage(now.width, now.height, BufferedImage.TYPE_INT_ARGB);
        Graphics2D graphics = image.createGraphics();
        graphics.scale(now.scale, now.scale);
        graphics.setFont(target.getFont());
        graphics.setColor(target.getForeground());
        target.paint(graphics);
        graphics.dispose();
        graphics = (Graphics2D) getGraphics();
        graphics.setComposite(AlphaComposite.Src);
        graphics.drawImage(image, 0, 0, now.width / now.scale, now.height / now.scale, null);
        graphics.dispose();
    }

    @Override
    public void applyShape(Region region) {
        shape = region;
        announce();
    }

    @Override
    public void setOpaque(boolean isOpaque) {
        expose();
    }

    @Override
    public void setOpacity(float opacity) {
        announce();
    }

    @Override
    public void setTitle(String title) {
        announce();
    }

    @Override
    public void setResizable(boolean isResizable) {
        announce();
    }

    @Override
    public void updateMinimumSize() {
        announce();
    }

    @Override
    public void setBoundsPrivate(int x, int y, int width, int height) {
        setBounds(x, y, width, height, SET_BOUNDS);
    }

    @Override
    public Rectangle getBoundsPrivate() {
        return new Rectangle(bounds);
    }

    @Override
    public void emulateActivation(boolean isActive) {
        if (isActive) Focus.INSTANCE.activate(this);
        else Focus.INSTANCE.leave(this);
    }

    @Override
    public void setMaximizedBounds(Rectangle wanted) {}

    @Override
    public void updateFocusableWindowState() {}

    /** JDK 17 and 21 declare it. */
    public void repositionSecurityWarning() {}
}
