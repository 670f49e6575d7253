import java.awt.*;
import java.awt.geom.*;
import java.awt.image.*;
import java.io.*;
import java.util.*;
import javax.imageio.*;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** What random scenes do not reach: large images under a busy collector, far coordinates, and the toolkit's images. */
public class Corners {
  static volatile Object garbage;
  static volatile boolean isDone;

  public static void main(String[] args) throws Exception {
    Scenes.random = new Random(1);
    large();
    far();
    gifs();
    deliveries();
  }

  static void show(String name, BufferedImage image) {
    int sum = image.getRaster().getDataBuffer() instanceof DataBufferInt ints ? Arrays.hashCode(ints.getData()) : Scenes.checksum(image.getRaster()).hashCode();
    System.out.println(name + " " + sum);
  }

  /** Each of these is done in pieces, between which the other thread has the images moved. */
  static void large() {
    new Thread(() -> {
      while (!isDone) {
        garbage = new byte[400_000];
        Thread.yield();
      }
    }).start();
    BufferedImage small = Scenes.image(17, 30, 20), image = new BufferedImage(1100, 1000, BufferedImage.TYPE_INT_ARGB);
    Graphics2D g = image.createGraphics();
    g.drawImage(small, 0, 0, 1100, 1000, null);
    g.setColor(new Color(0x80336699, true));
    g.fillRect(1, 1, 1090, 990);
    g.setRenderingHint(RenderingHints.KEY_INTERPOLATION, RenderingHints.VALUE_INTERPOLATION_BILINEAR);
    g.rotate(0.1);
    g.drawImage(small, 0, 0, 1000, 700, null);
    g.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
    g.fillRect(20, 20, 1000, 800);
    BufferedImage copy = new BufferedImage(1100, 1000, BufferedImage.TYPE_INT_RGB);
    copy.createGraphics().drawImage(image, 3, 2, null);
    show("large", new ConvolveOp(new Kernel(3, 1, new float[] {0.25f, 0.5f, 0.25f})).filter(copy, null));
    isDone = true;
  }

  static void far() {
    int[] ends = {Integer.MIN_VALUE + 1, -1 << 29, -70_000, 9, 70_000, 1 << 30, Integer.MAX_VALUE - 1};
    BufferedImage image = new BufferedImage(24, 24, BufferedImage.TYPE_INT_RGB), source = Scenes.image(2, 5, 5);
    Graphics2D g = image.createGraphics();
    g.setXORMode(Color.BLUE);
    for (int a : ends) for (int b : ends) g.drawLine(a, a + 3, b, b - 1);
    show("far lines", image);
    g.setPaintMode();
    for (float odd : new float[] {Float.NaN, Float.POSITIVE_INFINITY, 3e38f, -1e9f}) {
      Path2D.Float path = new Path2D.Float(new CubicCurve2D.Float(2, 2, odd, 9, 20, 5, 11, 22));
      path.lineTo(odd, odd);
      path.quadTo(1, 20, 3, 7);
      g.setColor(new Color(Scenes.argb()));
      g.fill(path);
      g.setColor(Color.WHITE);
      g.draw(path);
      show("far path", image);
    }
    g.drawImage(source, -2_000_000, -30, 4_000_000, 60, null);
    g.drawImage(source, new AffineTransform(1e-9, 2, 3, 1, 2.5, 0), null);
    g.drawImage(source, new AffineTransform(4, 0, 0, 1e-9, 0, 7.5 - 1e-9), null);
    show("far images", image);
  }

  static void grab(String name, ImageProducer producer) throws InterruptedException {
    Image image = Toolkit.getDefaultToolkit().createImage(producer);
    MediaTracker tracker = new MediaTracker(new Canvas());
    tracker.addImage(image, 0);
    tracker.waitForAll();
    BufferedImage drawn = new BufferedImage(90, 70, BufferedImage.TYPE_INT_ARGB);
    drawn.createGraphics().drawImage(image, 0, 0, null);
    show(name + " " + tracker.isErrorAny(), drawn);
  }

  static void gifs() throws Exception {
    for (int type : new int[] {14, 17}) {
      for (int mode : new int[] {ImageWriteParam.MODE_DISABLED, ImageWriteParam.MODE_DEFAULT}) {
        ImageWriter writer = ImageIO.getImageWritersByFormatName("gif").next();
        ImageWriteParam interlacing = writer.getDefaultWriteParam();
        interlacing.setProgressiveMode(mode);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (var stream = new MemoryCacheImageOutputStream(out)) {
          writer.setOutput(stream);
          writer.write(null, new IIOImage(Scenes.image(type, 90, 69), null, null), interlacing);
        }
        for (int variant = 0; variant < 5; variant++) {
          byte[] bytes = out.toByteArray();
          int at = bytes.length / 2 + Scenes.random.nextInt(bytes.length / 2);
          if (variant == 1) bytes = Arrays.copyOf(bytes, at);
          if (variant > 1) bytes[at] ^= (byte) (1 << Scenes.random.nextInt(8));
          grab("gif " + variant, Toolkit.getDefaultToolkit().createImage(bytes).getSource());
        }
      }
    }
  }

  /** Each band of rows comes with a palette of its own. The first few fit into one. */
  static void deliveries() throws Exception {
    for (int bands : new int[] {3, 9}) {
      MemoryImageSource banded = new MemoryImageSource(0, 0, new int[0], 0, 0) {
        @Override
        public void addConsumer(ImageConsumer consumer) {
          consumer.setDimensions(20, 4 * bands);
          for (int band = 0; band < bands; band++) {
            IndexColorModel palette = Scenes.palette(8, 40, 2);
            byte[] pixels = new byte[80];
            for (int i = 0; i < pixels.length; i++) pixels[i] = (byte) Scenes.random.nextInt(40);
            if (band == 0) consumer.setColorModel(palette);
            consumer.setPixels(0, 4 * band, 20, 4, palette, pixels, 0, 20);
          }
          consumer.imageComplete(ImageConsumer.STATICIMAGEDONE);
        }
      };
      grab("palettes", banded);
    }
  }
}
