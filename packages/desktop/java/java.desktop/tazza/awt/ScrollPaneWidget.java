package tazza.awt;

import java.awt.AWTEvent;
import java.awt.Adjustable;
import java.awt.Dimension;
import java.awt.Graphics;
import java.awt.Insets;
import java.awt.ScrollPane;
import java.awt.ScrollPaneAdjustable;
import java.awt.event.AdjustmentEvent;
import java.awt.event.MouseWheelEvent;
import java.awt.peer.ScrollPanePeer;
import javax.swing.JPanel;
import javax.swing.JScrollBar;
import sun.awt.AWTAccessor;

/** Draws the two bars, which are its insets. AWT moves the child. */
final class ScrollPaneWidget extends Widget<ScrollPane, JPanel> implements ScrollPanePeer {
    private final JScrollBar across = barFor(target.getHAdjustable());
    private final JScrollBar down = barFor(target.getVAdjustable());
    private final int thickness = down.getPreferredSize().width;

    ScrollPaneWidget(ScrollPane target) {
        super(target);
    }

    private JScrollBar barFor(Adjustable model) {
        JScrollBar bar = new JScrollBar(model.getOrientation());
        bar.setUnitIncrement(model.getUnitIncrement());
        bar.setVisible(target.getScrollbarDisplayPolicy() == ScrollPane.SCROLLBARS_ALWAYS);
        bar.addAdjustmentListener(event -> {
            if (!isByUser()) return;
            AWTAccessor.getScrollPaneAdjustableAccessor()
                .setTypedValue((ScrollPaneAdjustable) model, event.getValue(), AdjustmentEvent.TRACK);
        });
        return bar;
    }

    private JScrollBar barOf(Adjustable model) {
        return model.getOrientation() == Adjustable.HORIZONTAL ? across : down;
    }

    @Override
    JPanel createSwing() {
        JPanel panel = new JPanel(null);
        panel.add(across);
        panel.add(down);
        return panel;
    }

    @Override
    public void childResized(int width, int height) {
        if (target.getScrollbarDisplayPolicy() == ScrollPane.SCROLLBARS_AS_NEEDED) {
            boolean isTall = height > bounds.height - (width > bounds.width ? thickness : 0);
            down.setVisible(isTall);
            across.setVisible(width > bounds.width - (isTall ? thickness : 0));
        }
        Insets insets = getInsets();
        int viewWidth = Math.max(bounds.width - insets.right, 0);
        int viewHeight = Math.max(bounds.height - insets.bottom, 0);
        across.setBounds(0, viewHeight, viewWidth, thickness);
        down.setBounds(viewWidth, 0, thickness, viewHeight);
        span(target.getHAdjustable(), viewWidth, width);
        span(target.getVAdjustable(), viewHeight, height);
        expose();
    }

    private void span(Adjustable model, int view, int whole) {
        JScrollBar bar = barOf(model);
        int end = Math.max(view, whole);
        quietly(() -> bar.setValues(Math.min(model.getValue(), end - view), view, 0, end));
        bar.setBlockIncrement(Math.max((view * 9) / 10, 1));
    }

    @Override
    void paintBackground(Graphics graphics) {
        graphics.clearRect(0, 0, bounds.width, bounds.height);
        stage.root().repaint();
    }

    /** The pane turns the wheel into scrolling by itself. */
    @Override
    public void handleEvent(AWTEvent event) {
        if (!(event instanceof MouseWheelEvent)) super.handleEvent(event);
    }

    @Override
    public Insets getInsets() {
        return new Insets(0, 0, across.isVisible() ? thickness : 0, down.isVisible() ? thickness : 0);
    }

    @Override
    public Dimension getMinimumSize() {
        return bounds.getSize();
    }

    @Override
    public boolean isFocusable() {
        return false;
    }

    @Override
    public int getHScrollbarHeight() {
        return thickness;
    }

    @Override
    public int getVScrollbarWidth() {
        return thickness;
    }

    @Override
    public void setScrollPosition(int x, int y) {
        setValue(target.getHAdjustable(), x);
        setValue(target.getVAdjustable(), y);
    }

    @Override
    public void setUnitIncrement(Adjustable model, int increment) {
        barOf(model).setUnitIncrement(increment);
    }

    @Override
    public void setValue(Adjustable model, int value) {
        quietly(() -> barOf(model).setValue(value));
    }
}
