import java.awt.*;
import java.awt.image.*;

/** What HotSpot cannot be asked, since it would crash or go by chance. It needs sun.awt.image to be open. */
public class Hostile {
  static volatile int turns;

  public static void main(String[] args) throws Exception {
    for (int scan : new int[] {9, -8, 1 << 28}) {
      BufferedImage lying = new BufferedImage(8, 8, BufferedImage.TYPE_INT_RGB), sound = new BufferedImage(8, 8, BufferedImage.TYPE_INT_RGB);
      NoiseGlyphs.field(Class.forName("sun.awt.image.IntegerComponentRaster"), "scanlineStride").set(lying.getRaster(), scan);
      attempt(() -> lying.createGraphics().fillRect(0, 0, 8, 8));
      attempt(() -> sound.createGraphics().drawImage(lying, 0, 0, 5, 5, null));
      attempt(() -> new ConvolveOp(new Kernel(1, 1, new float[] {1})).filter(sound, lying));
      System.out.println();
    }

    Graphics2D g = new BufferedImage(1000, 1000, BufferedImage.TYPE_BYTE_INDEXED).createGraphics();
    g.setColor(new Color(0x80123456, true));
    g.fillRect(0, 0, 1, 1);
    Thread other = new Thread(() -> {
      for (;; Thread.yield()) turns++;
    });
    other.setDaemon(true);
    other.start();
    int before = turns;
    g.fillRect(0, 0, 1000, 1000);
    System.out.println(turns - before >= 1 ? "others ran" : "others starved");
  }

  static void attempt(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException e) {
      System.out.print(e.getClass().getSimpleName() + " ");
    }
  }
}
