package tazza.awt;

import java.awt.Color;
import java.awt.Image;
import java.awt.Shape;
import java.awt.font.GlyphVector;
import java.awt.geom.AffineTransform;
import java.awt.image.BufferedImage;
import java.awt.image.BufferedImageOp;
import java.awt.image.ImageObserver;
import sun.java2d.SunGraphics2D;
import sun.java2d.pipe.DrawImagePipe;
import sun.java2d.pipe.PixelDrawPipe;
import sun.java2d.pipe.PixelFillPipe;
import sun.java2d.pipe.ShapeDrawPipe;
import sun.java2d.pipe.TextPipe;

/** Stands before the pipes of a window's graphics, and reports the clip of each operation as damage. */
final class DamagePipe implements PixelDrawPipe, PixelFillPipe, ShapeDrawPipe, TextPipe, DrawImagePipe {
    private final WindowSurface surface;
    private final PixelDrawPipe draw;
    private final PixelFillPipe fill;
    private final ShapeDrawPipe shapes;
    private final TextPipe text;
    private final DrawImagePipe images;

    private DamagePipe(SunGraphics2D g, WindowSurface surface) {
        this.surface = surface;
        draw = g.drawpipe;
        fill = g.fillpipe;
        shapes = g.shapepipe;
        text = g.textpipe;
        images = g.imagepipe;
    }

    static void wrap(SunGraphics2D g, WindowSurface surface) {
        DamagePipe pipe = new DamagePipe(g, surface);
        g.drawpipe = pipe;
        g.fillpipe = pipe;
        g.shapepipe = pipe;
        g.textpipe = pipe;
        g.imagepipe = pipe;
    }

    private void report(SunGraphics2D g) {
        surface.checkValid();
        surface.damage(g.getCompClip());
    }

    private boolean report(SunGraphics2D g, boolean isComplete) {
        report(g);
        return isComplete;
    }

    @Override
    public void drawLine(SunGraphics2D g, int x1, int y1, int x2, int y2) {
        draw.drawLine(g, x1, y1, x2, y2);
        report(g);
    }

    @Override
    public void drawRect(SunGraphics2D g, int x, int y, int w, int h) {
        draw.drawRect(g, x, y, w, h);
        report(g);
    }

    @Override
    public void drawRoundRect(SunGraphics2D g, int x, int y, int w, int h, int arcWidth, int arcHeight) {
        draw.drawRoundRect(g, x, y, w, h, arcWidth, arcHeight);
        report(g);
    }

    @Override
    public void drawOval(SunGraphics2D g, int x, int y, int w, int h) {
        draw.drawOval(g, x, y, w, h);
        report(g);
    }

    @Override
    public void drawArc(SunGraphics2D g, int x, int y, int w, int h, int start, int extent) {
        draw.drawArc(g, x, y, w, h, start, extent);
        report(g);
    }

    @Override
    public void drawPolyline(SunGraphics2D g, int[] xs, int[] ys, int count) {
        draw.drawPolyline(g, xs, ys, count);
        report(g);
    }

    @Override
    public void drawPolygon(SunGraphics2D g, int[] xs, int[] ys, int count) {
        draw.drawPolygon(g, xs, ys, count);
        report(g);
    }

    @Override
    public void fillRect(SunGraphics2D g, int x, int y, int w, int h) {
        fill.fillRect(g, x, y, w, h);
        report(g);
    }

    @Override
    public void fillRoundRect(SunGraphics2D g, int x, int y, int w, int h, int arcWidth, int arcHeight) {
        fill.fillRoundRect(g, x, y, w, h, arcWidth, arcHeight);
        report(g);
    }

    @Override
    public void fillOval(SunGraphics2D g, int x, int y, int w, int h) {
        fill.fillOval(g, x, y, w, h);
        report(g);
    }

    @Override
    public void fillArc(SunGraphics2D g, int x, int y, int w, int h, int start, int extent) {
        fill.fillArc(g, x, y, w, h, start, extent);
        report(g);
    }

    @Override
    public void fillPolygon(SunGraphics2D g, int[] xs, int[] ys, int count) {
        fill.fillPolygon(g, xs, ys, count);
        report(g);
    }

    @Override
    public void draw(SunGraphics2D g, Shape shape) {
        shapes.draw(g, shape);
        report(g);
    }

    @Override
    public void fill(SunGraphics2D g, Shape shape) {
        shapes.fill(g, shape);
        report(g);
    }

    @Override
    public void drawString(SunGraphics2D g, String string, double x, double y) {
        text.drawString(g, string, x, y);
        report(g);
    }

    @Override
    public void drawGlyphVector(SunGraphics2D g, GlyphVector glyphs, float x, float y) {
        text.drawGlyphVector(g, glyphs, x, y);
        report(g);
    }

    @Override
    public void drawChars(SunGraphics2D g, char[] chars, int offset, int length, int x, int y) {
        text.drawChars(g, chars, offset, length, x, y);
        report(g);
    }

    @Override
    public boolean copyImage(SunGraphics2D g, Image image, int x, int y, Color back, ImageObserver observer) {
        return report(g, images.copyImage(g, image, x, y, back, observer));
    }

    @Override
    public boolean copyImage(
        SunGraphics2D g,
        Image image,
        int dx,
        int dy,
        int sx,
        int sy,
        int w,
        int h,
        Color back,
        ImageObserver observer
    ) {
        return report(g, images.copyImage(g, image, dx, dy, sx, sy, w, h, back, observer));
    }

    @Override
    public boolean scaleImage(
        SunGraphics2D g,
        Image image,
        int x,
        int y,
        int w,
        int h,
        Color back,
        ImageObserver observer
    ) {
        return report(g, images.scaleImage(g, image, x, y, w, h, back, observer));
    }

    @Override
    public boolean scaleImage(
        SunGraphics2D g,
        Image image,
        int dx1,
        int dy1,
        int dx2,
        int dy2,
        int sx1,
        int sy1,
        int sx2,
        int sy2,
        Color back,
        ImageObserver observer
    ) {
        return report(g, images.scaleImage(g, image, dx1, dy1, dx2, dy2, sx1, sy1, sx2, sy2, back, observer));
    }

    @Override
    public boolean transformImage(SunGraphics2D g, Image image, AffineTransform transform, ImageObserver observer) {
        return report(g, images.transformImage(g, image, transform, observer));
    }

    @Override
    public void transformImage(SunGraphics2D g, BufferedImage image, BufferedImageOp op, int x, int y) {
        images.transformImage(g, image, op, x, y);
        report(g);
    }
}
