package tazza.awt;

import java.awt.EventQueue;
import java.awt.GraphicsConfiguration;
import java.awt.Rectangle;
import java.awt.image.BufferedImage;
import java.awt.image.DataBufferInt;
import java.util.Arrays;
import sun.awt.image.BufImgSurfaceData;
import sun.awt.image.SunWritableRaster;
import sun.java2d.InvalidPipeException;
import sun.java2d.SunGraphics2D;
import sun.java2d.SurfaceData;
import sun.java2d.loops.SurfaceType;
import sun.java2d.pipe.Region;

/** The pixels of a window and of all its heavyweights. The display is told what is drawn on them. */
final class WindowSurface extends BufImgSurfaceData {
    /** In pixels, along each side. Browsers refuse larger canvases. */
    private static final int LARGEST = 8192;

    final int[] pixels;
    final int width;
    final int height;
    final int scale;
    final boolean hasAlpha;
    private final TopLevel window;

    private WindowSurface(TopLevel window, BufferedImage image, int scale, boolean hasAlpha) {
        super(
            image.getRaster().getDataBuffer(),
            image,
            hasAlpha ? SurfaceType.IntArgb : SurfaceType.IntRgb,
            scale,
            scale
        );
        this.window = window;
        this.scale = scale;
        this.hasAlpha = hasAlpha;
        width = image.getWidth();
        height = image.getHeight();
        pixels = SunWritableRaster.stealData((DataBufferInt) image.getRaster().getDataBuffer(), 0);
        initRaster(pixels, 0, 0, width, height, 4, width * 4, null);
        initSolidLoops();
    }

    /** The old surface if it still fits. Else a new one, which shows what the old one did until it is painted. */
    static WindowSurface fit(WindowSurface old, TopLevel window, Rectangle bounds, boolean hasAlpha, int background) {
        int scale = Screen.get().scale();
        int width = pixelsIn(bounds.width, scale);
        int height = pixelsIn(bounds.height, scale);
        boolean isAlike = old != null && old.scale == scale && old.hasAlpha == hasAlpha;
        if (isAlike && old.width == width && old.height == height) return old;
        int type = hasAlpha ? BufferedImage.TYPE_INT_ARGB : BufferedImage.TYPE_INT_RGB;
        WindowSurface surface = new WindowSurface(window, new BufferedImage(width, height, type), scale, hasAlpha);
        Arrays.fill(surface.pixels, 0, width, background);
        for (int y = 1; y < height; y++) System.arraycopy(surface.pixels, 0, surface.pixels, y * width, width);
        for (int y = 0; isAlike && y < Math.min(height, old.height); y++) {
            System.arraycopy(old.pixels, y * old.width, surface.pixels, y * width, Math.min(width, old.width));
        }
        if (old != null) old.invalidate();
        return surface;
    }

    private static int pixelsIn(int units, int scale) {
        return Math.max(1, Math.min(units, LARGEST / scale)) * scale;
    }

    void attach() {
        Display.attach(window.id, pixels, width, scale, hasAlpha);
    }

    /** If the window has been resized, the exception makes a graphics take the new surface and draw again. */
    void checkValid() {
        if (!isValid()) throw new InvalidPipeException("the window has a new surface");
    }

    void damage(Region clip) {
        Display.damage(window.id, clip.getLoX(), clip.getLoY(), clip.getHiX(), clip.getHiY());
    }

    @Override
    public void validatePipe(SunGraphics2D graphics) {
        super.validatePipe(graphics);
        DamagePipe.wrap(graphics, this);
    }

    /** Whole rows are moved here, which is what scrolling needs. The library does the rest. */
    @Override
    public boolean copyArea(SunGraphics2D graphics, int x, int y, int w, int h, int dx, int dy) {
        checkValid();
        Region clip = graphics.getCompClip();
        Region source = Region.getInstanceXYWH(x, y, w, h).getIntersectionXYWH(0, 0, width, height);
        Region to = clip.getIntersection(source.getTranslatedRegion(dx, dy)).getIntersectionXYWH(0, 0, width, height);
        boolean isPlain = to.isRectangular() && !hasAlpha && graphics.compositeState == SunGraphics2D.COMP_ISCOPY;
        for (int i = 0; isPlain && !to.isEmpty() && i < to.getHeight(); i++) {
            int at = (dy > 0 ? to.getHiY() - 1 - i : to.getLoY() + i) * width + to.getLoX();
            System.arraycopy(pixels, at - dy * width - dx, pixels, at, to.getWidth());
        }
        if (isPlain) damage(to);
        else EventQueue.invokeLater(() -> damage(to));
        return isPlain;
    }

    @Override
    public SurfaceData getReplacement() {
        return window.surface();
    }

    @Override
    public GraphicsConfiguration getDeviceConfiguration() {
        return Screen.get().configuration;
    }
}
