package tazza.awt;

import java.awt.GraphicsDevice;
import java.awt.GraphicsEnvironment;
import sun.java2d.SunGraphicsEnvironment;

/** The graphics environment of a VM that has a display. */
public final class DisplayEnvironment extends SunGraphicsEnvironment {
    private DisplayEnvironment() {}

    public static GraphicsEnvironment create() {
        return new DisplayEnvironment();
    }

    @Override
    protected int getNumScreens() {
        return 1;
    }

    @Override
    protected GraphicsDevice makeScreenDevice(int number) {
        return Screen.get();
    }

    /** Swing smooths text only on a local display. */
    @Override
    public boolean isDisplayLocal() {
        return true;
    }
}
