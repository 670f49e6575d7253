import java.awt.Graphics2D;
import java.lang.reflect.*;
import java.util.Random;

/** Hands the loops for text a list of made-up glyphs. It needs sun.font, sun.java2d and sun.java2d.loops to be open. */
class NoiseGlyphs {
  static final String[] LOOPS = {"DrawGlyphList", "DrawGlyphListAA", "DrawGlyphListLCD"};

  static Field field(Class<?> type, String name) throws ReflectiveOperationException {
    Field field = type.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }

  static Object field(Object object, String name) throws ReflectiveOperationException {
    return object.getClass().getField(name).get(object);
  }

  static long glyph(sun.misc.Unsafe unsafe, int bytes, Random random) {
    int width = 1 + random.nextInt(13), height = 1 + random.nextInt(13), rowBytes = width * bytes + (bytes - 1);
    long info = unsafe.allocateMemory(40 + rowBytes * height);
    float[] floats = {random.nextFloat() * 14, random.nextFloat(), 0, 0, random.nextInt(5) - 2, -random.nextInt(12)};
    for (int i = 0; i < floats.length; i++) unsafe.putFloat(info + 4 * i, floats[i]);
    int[] sizes = {width, height, rowBytes};
    for (int i = 0; i < sizes.length; i++) unsafe.putShort(info + 8 + 2 * i, (short) sizes[i]);
    unsafe.putLong(info + 32, info + 40);
    for (int i = 0, kind = 0; i < rowBytes * height; i++) {
      if (i % 5 == 0) kind = random.nextInt(3);
      unsafe.putByte(info + 40 + i, (byte) (kind == 0 ? random.nextInt() : kind - 2));
    }
    return info;
  }

  static void draw(Graphics2D g, int kind, Random random) {
    try {
      Class.forName("sun.font.SunFontManager");
      sun.misc.Unsafe unsafe = (sun.misc.Unsafe) field(sun.misc.Unsafe.class, "theUnsafe").get(null);
      Class<?> listClass = Class.forName("sun.font.GlyphList"), surfaceClass = Class.forName("sun.java2d.SurfaceData");
      Object list = unsafe.allocateInstance(listClass), surface = field(g, "surfaceData");
      long[] images = new long[5];
      float[] positions = new float[10];
      for (int i = 0; i < images.length; i++) images[i] = glyph(unsafe, kind == 2 && random.nextInt(8) > 0 ? 3 : 1, random);
      for (int i = 0; i < positions.length; i++) positions[i] = random.nextFloat() * 35;
      field(listClass, "images").set(list, images);
      field(listClass, "positions").set(list, positions);
      for (String name : new String[] {"gposx", "gposy"}) field(listClass, name).set(list, random.nextFloat() * 12 - 3);
      for (String name : new String[] {"usePositions", "lcdRGBOrder", "lcdSubPixPos"}) field(listClass, name).set(list, random.nextBoolean());

      Object loops = surfaceClass.getMethod("getRenderLoops", g.getClass()).invoke(surface, g);
      Object loop = field(loops, "d" + LOOPS[kind].substring(1) + "Loop");
      // The loops that are written in Java would ask a font.
      if (loop == null || !loop.getClass().getSimpleName().equals(LOOPS[kind])) return;
      loop.getClass().getMethod(LOOPS[kind], g.getClass(), surfaceClass, listClass, int.class, int.class).invoke(loop, g, surface, list, 0, 5);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
