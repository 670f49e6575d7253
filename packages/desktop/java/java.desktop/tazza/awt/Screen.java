package tazza.awt;

import java.awt.DisplayMode;
import java.awt.EventQueue;
import java.awt.GraphicsConfiguration;
import java.awt.GraphicsDevice;
import java.awt.GraphicsEnvironment;
import java.awt.Insets;
import java.awt.Rectangle;
import sun.java2d.SunGraphicsEnvironment;

/** The one screen, which is the display's element. Its units are CSS pixels. */
final class Screen extends GraphicsDevice {
    private static Screen instance;

    final ScreenConfiguration configuration = new ScreenConfiguration(this);
    /** What the display draws around a decorated window. */
    final Insets frame;
    private volatile Rectangle bounds = readBounds();
    private volatile int scale = readScale();

    private Screen() {
        int border = Display.integer("border");
        frame = new Insets(Display.integer("titleHeight"), border, border, border);
    }

    /** The first call waits for the display. */
    static synchronized Screen get() {
        if (instance == null) {
            Display.open();
            while (!Display.receive().equals("open")) continue;
            instance = new Screen();
            EventPump.start();
        }
        return instance;
    }

    Rectangle bounds() {
        return new Rectangle(bounds);
    }

    /** How many pixels there are along one unit. */
    int scale() {
        return scale;
    }

    /** Takes the size and the scale from the current event, between two paints. */
    void change() {
        Rectangle newBounds = readBounds();
        int newScale = readScale();
        EventQueue.invokeLater(() -> {
            boolean isRescaled = scale != newScale;
            if (!isRescaled && bounds.equals(newBounds)) return;
            bounds = newBounds;
            scale = newScale;
            if (GraphicsEnvironment.getLocalGraphicsEnvironment() instanceof SunGraphicsEnvironment environment) {
                environment.displayChanged();
            }
            for (TopLevel window : WindowManager.stack()) window.screenChanged(isRescaled);
        });
    }

    private static Rectangle readBounds() {
        return new Rectangle(Math.max(Display.integer("width"), 1), Math.max(Display.integer("height"), 1));
    }

    private static int readScale() {
        return Math.max(Display.integer("scale"), 1);
    }

    @Override
    public int getType() {
        return TYPE_RASTER_SCREEN;
    }

    @Override
    public String getIDstring() {
        return ":0.0";
    }

    @Override
    public GraphicsConfiguration[] getConfigurations() {
        return new GraphicsConfiguration[] { configuration };
    }

    @Override
    public GraphicsConfiguration getDefaultConfiguration() {
        return configuration;
    }

    @Override
    public DisplayMode getDisplayMode() {
        return new DisplayMode(bounds.width, bounds.height, 24, DisplayMode.REFRESH_RATE_UNKNOWN);
    }
}
