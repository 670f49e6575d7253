import java.awt.*;
import java.awt.color.ColorSpace;
import java.awt.geom.*;
import java.awt.image.*;
import java.util.*;
import java.util.List;

/**
 * Draws random scenes on every type of image, and prints a checksum of each.
 * Arguments: the kind of scene (shapes, images, text or filters), the first seed, and how many.
 */
public class Scenes {
  static final int TYPES = 25;
  static Random random;
  static StringBuilder story;

  public static void main(String[] args) {
    StringBuilder out = new StringBuilder();
    for (int i = 0; i < args.length; i += 3) {
      int first = Integer.parseInt(args[i + 1]);
      for (int seed = first; seed < first + Integer.parseInt(args[i + 2]); seed++) {
        random = new Random(seed * 0x9E3779B97F4A7C15L);
        story = new StringBuilder(args[i] + " " + seed);
        String result;
        try {
          result = checksum(args[i].equals("filters") ? filtered() : drawn(args[i], seed % TYPES));
        } catch (RuntimeException | InternalError e) {
          result = e.getClass().getName();
        }
        out.append(story).append(": ").append(result).append('\n');
      }
    }
    System.out.print(out);
  }

  static int pick(String name, int choices) {
    int choice = random.nextInt(choices);
    story.append(' ').append(name).append('=').append(choice);
    return choice;
  }

  static boolean oneIn(int n) {
    return random.nextInt(n) == 0;
  }

  static String checksum(Raster raster) {
    return Integer.toHexString(Arrays.hashCode(raster.getPixels(raster.getMinX(), raster.getMinY(), raster.getWidth(), raster.getHeight(), (int[]) null)));
  }

  static int argb() {
    int alpha = oneIn(3) ? 255 : oneIn(8) ? 0 : random.nextInt(256);
    return alpha << 24 | (oneIn(8) ? 0xff00ff * random.nextInt(2) : random.nextInt(1 << 24));
  }

  static IndexColorModel palette(int bits, int size, int kind) {
    int[] colors = new int[size];
    for (int i = 0; i < size; i++) {
      colors[i] = kind == 0 ? 0xff000000 | random.nextInt(256) * 0x010101 : kind == 3 ? argb() : argb() | 0xff000000;
    }
    return new IndexColorModel(bits, size, colors, 0, true, kind == 2 ? 1 : -1, bits > 8 ? DataBuffer.TYPE_USHORT : DataBuffer.TYPE_BYTE);
  }

  static ColorModel customModel(int type) {
    return switch (type) {
      case 14 -> palette(2, 4, 1);
      case 15 -> palette(4, 16, 1);
      case 16, 17, 18 -> palette(8, 40, type == 16 ? 0 : type - 15);
      case 19, 20 -> palette(12, 200, type - 19);
      case 21 -> new DirectColorModel(25, 0xff0000, 0xff00, 0xff, 0x1000000);
      case 22 -> new DirectColorModel(32, 0xff000000, 0xff0000, 0xff00);
      case 23 -> new DirectColorModel(16, 0xf800, 0x7c0, 0x3e);
      case 24 -> new DirectColorModel(16, 0xf00, 0xf0, 0xf, 0xf000);
      default -> new ComponentColorModel(ColorSpace.getInstance(ColorSpace.CS_sRGB), oneIn(2), false, Transparency.TRANSLUCENT, DataBuffer.TYPE_BYTE);
    };
  }

  /** An image of noise, which may be part of a larger one. */
  static BufferedImage image(int type, int width, int height) {
    int margin = oneIn(3) ? 3 : 0;
    BufferedImage image;
    if (type >= 1 && type <= 13) {
      image = new BufferedImage(width + margin, height + margin, type);
    } else {
      ColorModel model = customModel(type);
      image = new BufferedImage(model, model.createCompatibleWritableRaster(width + margin, height + margin), false, null);
    }
    WritableRaster raster = image.getRaster();
    int bands = raster.getNumBands();
    int[] samples = new int[bands * raster.getWidth() * raster.getHeight()];
    int[] levels = new int[bands];
    for (int band = 0; band < bands; band++) {
      levels[band] = image.getColorModel() instanceof IndexColorModel colors ? colors.getMapSize() : 1 << raster.getSampleModel().getSampleSize(band);
    }
    for (int i = 0, noise = random.nextInt(); i < samples.length; i += bands) {
      for (int band = bands - 1; band >= 0; band--) {
        noise = noise * 1664525 + 1013904223;
        int most = image.isAlphaPremultiplied() && band < 3 ? samples[i + 3] + 1 : levels[band];
        samples[i + band] = band == 3 && noise >> 30 != 0 ? (most - 1) * (noise >>> 31) : (noise >>> 8) % most;
      }
    }
    raster.setPixels(0, 0, raster.getWidth(), raster.getHeight(), samples);
    return margin == 0 ? image : image.getSubimage(margin, 1, width, height);
  }

  static float coordinate() {
    if (oneIn(40)) return (random.nextFloat() - 0.5f) * (oneIn(3) ? 1e5f : 2000);
    return oneIn(3) ? random.nextInt(60) - 10 : random.nextFloat() * 60 - 10;
  }

  static int whole() {
    return (int) coordinate();
  }

  static Shape shape(String name) {
    float x = coordinate(), y = coordinate(), width = Math.abs(coordinate()), height = Math.abs(coordinate());
    switch (pick(name, 6)) {
      case 0: return new Rectangle2D.Float(x - 8, y - 8, width, height);
      case 1: return new Ellipse2D.Float(x - 8, y - 8, width, height);
      case 2: return new Line2D.Float(x, y, coordinate(), coordinate());
    }
    Path2D.Float path = new Path2D.Float(random.nextInt(2));
    path.moveTo(x, y);
    for (int i = random.nextInt(8); i >= 0; i--) {
      switch (random.nextInt(8)) {
        case 0 -> path.moveTo(coordinate(), coordinate());
        case 1 -> path.closePath();
        case 2, 3 -> path.quadTo(coordinate(), coordinate(), coordinate(), coordinate());
        case 4, 5 -> path.curveTo(coordinate(), coordinate(), coordinate(), coordinate(), coordinate(), coordinate());
        default -> path.lineTo(coordinate(), coordinate());
      }
    }
    return path;
  }

  static AffineTransform transform() {
    return switch (pick("transform", 7)) {
      case 0 -> AffineTransform.getTranslateInstance(random.nextInt(9) - 4, random.nextInt(9) - 4);
      case 1 -> AffineTransform.getTranslateInstance(random.nextDouble() * 5, random.nextDouble() * 5);
      case 2 -> AffineTransform.getScaleInstance(0.3 + 2 * random.nextDouble(), 0.3 + 2 * random.nextDouble());
      case 3 -> AffineTransform.getRotateInstance(random.nextDouble() * 7, 15, 15);
      default -> new AffineTransform();
    };
  }

  static Paint paint() {
    Color a = new Color(argb(), true), b = new Color(argb(), true);
    return switch (pick("paint", 14)) {
      case 0 -> new GradientPaint(3, 2, a, 30, 20, b, oneIn(2));
      case 1 -> new RadialGradientPaint(20, 15, 18, new float[] {0, 1}, new Color[] {a, b});
      case 2 -> new TexturePaint(image(pick("texture", TYPES), 5, 4), new Rectangle(1, 2, 7, 6));
      case 3, 4, 5, 6, 7 -> a;
      default -> new Color(a.getRGB());
    };
  }

  static Raster drawn(String kind, int type) {
    story.append(" type=").append(type);
    BufferedImage image = image(type, 38 + random.nextInt(4), 31);
    Graphics2D g = image.createGraphics();
    switch (pick("clip", 6)) {
      case 0 -> g.clipRect(3, 5, 27, 19);
      case 1 -> g.clip(shape("clipShape"));
    }
    g.transform(transform());
    if (pick("aa", 2) == 1) g.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
    if (pick("pure", 3) == 1) g.setRenderingHint(RenderingHints.KEY_STROKE_CONTROL, RenderingHints.VALUE_STROKE_PURE);
    switch (pick("composite", 8)) {
      case 0 -> g.setXORMode(new Color(argb()));
      case 1 -> g.setComposite(AlphaComposite.Src);
      case 2 -> g.setComposite(AlphaComposite.SrcOver.derive(random.nextFloat()));
      case 3, 4 -> g.setComposite(AlphaComposite.getInstance(1 + pick("rule", 12), oneIn(2) ? 1 : random.nextFloat()));
    }
    // HotSpot copies only half of each row between two images of 12-bit grays that have one palette.
    if (kind.equals("images")) drawImage(g, type == 19 ? 0 : type, type != 19);
    else if (kind.equals("text")) drawGlyphs(g);
    else drawShape(g);
    return image.getRaster();
  }

  static void drawShape(Graphics2D g) {
    g.setPaint(paint());
    int stroke = pick("stroke", 5);
    if (stroke < 2) {
      float[] dashes = stroke == 0 && oneIn(2) ? new float[] {7, 3} : null;
      g.setStroke(new BasicStroke(random.nextFloat() * 6, random.nextInt(3), random.nextInt(3), 4, dashes, 0));
    }
    int[] xs = {whole(), whole(), whole(), whole()}, ys = {whole(), whole(), whole(), whole()};
    switch (pick("draw", 13)) {
      case 0 -> g.drawLine(xs[0], ys[0], xs[1], ys[1]);
      case 1 -> g.drawRect(xs[0], ys[0], xs[1], oneIn(4) ? random.nextInt(3) : ys[1]);
      case 2 -> g.fillRect(xs[0] - 9, ys[0] - 9, xs[1], ys[1]);
      case 3 -> g.drawPolygon(xs, ys, random.nextInt(5));
      case 4 -> g.drawPolyline(xs, ys, random.nextInt(5));
      case 5 -> g.fillPolygon(xs, ys, 4);
      case 6, 7, 8 -> g.draw(shape("shape"));
      default -> g.fill(shape("shape"));
    }
  }

  /** Draws glyphs whose images are noise, so that only the loops are compared, and no font's scaler. */
  static void drawGlyphs(Graphics2D g) {
    g.setColor(new Color(argb(), true));
    int kind = pick("glyphs", 3);
    g.setRenderingHint(RenderingHints.KEY_TEXT_LCD_CONTRAST, oneIn(2) ? 140 : 100 + random.nextInt(151));
    NoiseGlyphs.draw(g, kind, random);
  }

  static void drawImage(Graphics2D g, int type, boolean copiesArea) {
    BufferedImage source = image(oneIn(6) ? type : pick("source", TYPES), 9 + random.nextInt(20), 3 + random.nextInt(20));
    List<Object> hints = List.of(RenderingHints.VALUE_INTERPOLATION_BILINEAR, RenderingHints.VALUE_INTERPOLATION_BICUBIC);
    int hint = pick("interpolation", 4);
    if (hint < 2) g.setRenderingHint(RenderingHints.KEY_INTERPOLATION, hints.get(hint));
    Color background = pick("background", 4) == 0 ? new Color(argb(), true) : null;
    int x = random.nextInt(30) - 8, y = random.nextInt(24) - 8;
    switch (pick("draw", 7)) {
      case 0, 1 -> g.drawImage(source, x, y, whole(), whole(), background, null);
      case 2 -> g.drawImage(source, x, y, whole(), whole(), random.nextInt(9) - 3, random.nextInt(9) - 3, random.nextInt(30), random.nextInt(30), background, null);
      case 3 -> g.copyArea(x, y, copiesArea ? 25 : 0, 20, random.nextInt(11) - 5, random.nextInt(11) - 5);
      default -> g.drawImage(source, x, y, background, null);
    }
  }

  static Raster filtered() {
    int kind = pick("op", 5);
    int type = filterType("source", kind == 4);
    BufferedImage source = image(type, 9 + random.nextInt(20), 7 + random.nextInt(14));
    BufferedImageOp op;
    switch (kind) {
      case 0, 1 -> {
        int width = 1 + pick("width", 6), height = 1 + pick("height", 6);
        float[] weights = new float[width * height];
        float scale = (oneIn(4) ? 12f : 2.6f) / weights.length;
        for (int i = 0; i < weights.length; i++) weights[i] = (random.nextFloat() - 0.15f) * scale;
        op = new ConvolveOp(new Kernel(width, height, weights), pick("edge", 2), null);
      }
      case 2, 3 -> op = new AffineTransformOp(transform(), 1 + pick("interpolation", 3));
      default -> {
        byte[][] tables = new byte[pick("tables", 2) == 0 ? 1 : source.getColorModel().getNumComponents() - pick("noAlpha", 2) * (source.getRaster().getNumBands() / 4)][256];
        for (byte[] table : tables) random.nextBytes(table);
        op = oneIn(3) ? new RescaleOp(1.3f, -20, null) : new LookupOp(new ByteLookupTable(0, tables), null);
      }
    }
    int into = pick("into", 4);
    // Around a transformed raster of bit fields, HotSpot leaves what was in memory.
    boolean isUndefined = op instanceof AffineTransformOp && (type == 8 || type == 9 || type > 20);
    if (into == 0 && !isUndefined) return ((RasterOp) op).filter(source.getRaster(), null);
    return op.filter(source, into == 1 ? image(filterType("type", kind == 4), source.getWidth(), source.getHeight()) : null).getRaster();
  }

  /** Leaves out those for which HotSpot reads the wrong memory, and may crash. */
  static int filterType(String name, boolean isLookup) {
    int type = pick(name, isLookup ? 14 : TYPES);
    return type == 23 || (isLookup && type == 11) ? 10 : type;
  }
}
