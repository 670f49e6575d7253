package tazza.awt;

import java.awt.AWTEvent;
import java.awt.Color;
import java.awt.Component;
import java.awt.Dimension;
import java.awt.EventQueue;
import java.awt.Font;
import java.awt.Graphics;
import java.awt.Rectangle;
import java.awt.event.ActionEvent;
import java.awt.event.FocusEvent;
import java.awt.event.InputEvent;
import java.awt.event.KeyEvent;
import java.awt.event.MouseEvent;
import java.awt.event.MouseWheelEvent;
import javax.swing.JComponent;
import javax.swing.SwingUtilities;

/** The peer of one of AWT's widgets. A Swing component draws it, and is given the events that the program leaves. */
abstract class Widget<T extends Component, S extends JComponent> extends Heavyweight<T> {
    final Stage stage = new Stage(this);
    private S swing;
    /** The thread that is changing the Swing component for the program. That must cause no event. */
    private volatile Thread changer;

    Widget(T target) {
        super(target);
    }

    /** It must answer `hasFocus` for the widget. */
    abstract S createSwing();

    /** What the stage holds, if that is more than the Swing component. */
    JComponent surround(S inner) {
        return inner;
    }

    /** Whether it has the background of its container, unless it is given one. */
    boolean inheritsBackground() {
        return false;
    }

    final S swing() {
        return swing;
    }

    @Override
    void open() {
        build();
        super.open();
    }

    final void build() {
        quietly(() -> swing = createSwing());
        stage.setContent(surround(swing));
        stage.place(new Rectangle(bounds.getSize()));
        restyle();
    }

    /** Fonts, colours and being enabled are inherited, of which AWT tells no peer. */
    private void restyle() {
        swing.setFont(target.getFont());
        swing.setEnabled(isEnabled());
        if (target.isForegroundSet() || inheritsBackground()) swing.setForeground(target.getForeground());
        if (target.isBackgroundSet() || inheritsBackground()) swing.setBackground(target.getBackground());
    }

    final void quietly(Runnable change) {
        Thread outer = changer;
        changer = Thread.currentThread();
        try {
            change.run();
        } finally {
            changer = outer;
        }
    }

    final boolean isByUser() {
        return changer != Thread.currentThread();
    }

    @SuppressWarnings("deprecation")
    final void postAction(String command) {
        int modifiers = EventQueue.getCurrentEvent() instanceof InputEvent cause ? cause.getModifiers() : 0;
        post(
            new ActionEvent(
                target,
                ActionEvent.ACTION_PERFORMED,
                command,
                EventQueue.getMostRecentEventTime(),
                modifiers
            )
        );
    }

    @Override
    void paintBackground(Graphics graphics) {
        restyle();
        Graphics own = graphics.create();
        stage.root().paint(own);
        own.dispose();
    }

    @Override
    public void print(Graphics graphics) {
        stage.root().print(graphics);
        super.print(graphics);
    }

    @Override
    public void handleEvent(AWTEvent event) {
        super.handleEvent(event);
        if (event instanceof FocusEvent focus) {
            COMPONENTS.processEvent(swing, new FocusEvent(swing, focus.getID(), focus.isTemporary()));
        } else if (event instanceof KeyEvent key && !key.isConsumed()) {
            KeyEvent own = new KeyEvent(
                swing,
                key.getID(),
                key.getWhen(),
                key.getModifiersEx(),
                key.getKeyCode(),
                key.getKeyChar(),
                key.getKeyLocation()
            );
            COMPONENTS.processEvent(swing, own);
            // Swing has seen this release at the widget, and by itself looks up the bindings of only the first.
            if (own.getID() == KeyEvent.KEY_RELEASED) SwingUtilities.processKeyBindings(own);
        } else if (event instanceof MouseEvent mouse && !mouse.isConsumed()) {
            stage.root();
            stage.dispatchEvent(onStage(mouse));
        }
    }

    private MouseEvent onStage(MouseEvent e) {
        if (e instanceof MouseWheelEvent wheel) {
            return new MouseWheelEvent(
                stage,
                e.getID(),
                e.getWhen(),
                e.getModifiersEx(),
                e.getX(),
                e.getY(),
                e.getXOnScreen(),
                e.getYOnScreen(),
                0,
                false,
                wheel.getScrollType(),
                wheel.getScrollAmount(),
                wheel.getWheelRotation(),
                wheel.getPreciseWheelRotation()
            );
        }
        return new MouseEvent(
            stage,
            e.getID(),
            e.getWhen(),
            e.getModifiersEx(),
            e.getX(),
            e.getY(),
            e.getXOnScreen(),
            e.getYOnScreen(),
            e.getClickCount(),
            e.isPopupTrigger(),
            e.getButton()
        );
    }

    @Override
    public void setBounds(int x, int y, int width, int height, int operation) {
        stage.place(new Rectangle(width, height));
        super.setBounds(x, y, width, height, operation);
    }

    @Override
    public Dimension getMinimumSize() {
        restyle();
        return swing.getPreferredSize();
    }

    @Override
    public boolean isFocusable() {
        return true;
    }

    @Override
    public void setBackground(Color color) {
        restyle();
    }

    @Override
    public void setForeground(Color color) {
        restyle();
    }

    @Override
    public void setFont(Font font) {
        restyle();
    }

    @Override
    public void setEnabled(boolean isEnabled) {
        restyle();
    }

    @Override
    public void dispose() {
        super.dispose();
        // A caret that went on blinking would keep the VM alive.
        EventQueue.invokeLater(() -> COMPONENTS.processEvent(swing, new FocusEvent(swing, FocusEvent.FOCUS_LOST)));
        stage.close();
    }
}
