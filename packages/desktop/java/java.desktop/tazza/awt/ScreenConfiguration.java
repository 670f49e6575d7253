package tazza.awt;

import java.awt.GraphicsConfiguration;
import java.awt.GraphicsDevice;
import java.awt.ImageCapabilities;
import java.awt.Rectangle;
import java.awt.Transparency;
import java.awt.geom.AffineTransform;
import java.awt.image.ColorModel;
import java.awt.image.DirectColorModel;
import java.awt.image.VolatileImage;
import sun.awt.image.SunVolatileImage;

final class ScreenConfiguration extends GraphicsConfiguration {
    static final ColorModel OPAQUE = new DirectColorModel(24, 0xff0000, 0xff00, 0xff);

    private final Screen screen;

    ScreenConfiguration(Screen screen) {
        this.screen = screen;
    }

    @Override
    public GraphicsDevice getDevice() {
        return screen;
    }

    @Override
    public ColorModel getColorModel() {
        return OPAQUE;
    }

    @Override
    public ColorModel getColorModel(int transparency) {
        return switch (transparency) {
            case Transparency.OPAQUE -> OPAQUE;
            case Transparency.BITMASK -> new DirectColorModel(25, 0xff0000, 0xff00, 0xff, 0x1000000);
            case Transparency.TRANSLUCENT -> ColorModel.getRGBdefault();
            default -> null;
        };
    }

    /** An image that need not be accelerated is kept in the heap, by every release of the library. */
    @Override
    public VolatileImage createCompatibleVolatileImage(
        int width,
        int height,
        ImageCapabilities wanted,
        int transparency
    ) {
        return new SunVolatileImage(this, width, height, transparency, new ImageCapabilities(false));
    }

    @Override
    public AffineTransform getDefaultTransform() {
        return AffineTransform.getScaleInstance(screen.scale(), screen.scale());
    }

    @Override
    public AffineTransform getNormalizingTransform() {
        double scale = DisplayToolkit.DOTS_PER_INCH / 72.0;
        return AffineTransform.getScaleInstance(scale, scale);
    }

    @Override
    public Rectangle getBounds() {
        return screen.bounds();
    }

    @Override
    public boolean isTranslucencyCapable() {
        return true;
    }
}
