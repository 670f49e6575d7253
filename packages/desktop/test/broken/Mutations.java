import java.awt.color.*;
import java.awt.image.BufferedImage;
import java.io.*;
import java.util.*;
import javax.imageio.*;
import javax.imageio.stream.*;

/** Each method gives the kinds of outcome that changed files have had. */
public class Mutations {
  static byte[] changed(byte[] file, Random random) {
    byte[] copy = Arrays.copyOf(file, random.nextInt(8) == 0 ? 1 + random.nextInt(file.length) : file.length);
    for (int left = random.nextInt(3); left >= 0; left--)
      copy[random.nextInt(Math.min(copy.length, 900))] = (byte) (random.nextInt(4) == 0 ? -1 : random.nextInt());
    return copy;
  }

  static byte[] picture(int side, int mode) throws IOException {
    BufferedImage image = new BufferedImage(side, side, BufferedImage.TYPE_3BYTE_BGR);
    for (int at = 0; at < 24 * 24; at++) image.setRGB(at % 24, at / 24, at * at * 97);
    ImageWriter writer = ImageIO.getImageWritersByFormatName("jpeg").next();
    ImageWriteParam param = writer.getDefaultWriteParam();
    param.setProgressiveMode(mode);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (ImageOutputStream stream = new MemoryCacheImageOutputStream(out)) {
      writer.setOutput(stream);
      writer.write(null, new IIOImage(image, null, null), param);
    }
    return out.toByteArray();
  }

  public static String images(int count) throws IOException {
    byte[][] files = {picture(24, ImageWriteParam.MODE_DISABLED), picture(24, ImageWriteParam.MODE_DEFAULT)};
    ImageReader reader = ImageIO.getImageReadersByFormatName("jpeg").next();
    Set<String> outcomes = new TreeSet<>();
    Random random = new Random(1);
    for (int index = 0; index < count; index++) {
      reader.setInput(new MemoryCacheImageInputStream(new ByteArrayInputStream(changed(files[index % 2], random))));
      try {
        ImageReadParam param = reader.getDefaultReadParam();
        param.setSourceSubsampling(1 + reader.getWidth(0) / 32, 1 + reader.getHeight(0) / 32, 0, 0);
        outcomes.add(reader.readRaster(0, param).getClass().getSimpleName());
      } catch (IOException e) {
        outcomes.add(e.getClass().getSimpleName());
      }
    }
    return outcomes.toString();
  }

  public static String profiles(int count) {
    Set<String> outcomes = new TreeSet<>();
    Random random = new Random(1);
    for (int index = 0; index < count; index++) {
      byte[] file = ICC_Profile.getInstance(ColorSpace.CS_sRGB + index % 5).getData();
      try {
        outcomes.add(new ICC_ColorSpace(ICC_Profile.getInstance(changed(file, random))).toRGB(new float[16]).length + " samples");
      } catch (IllegalArgumentException | CMMException e) {
        outcomes.add(e.getClass().getSimpleName());
      }
    }
    return outcomes.toString();
  }

  public static int write(int side) throws IOException {
    return picture(side, ImageWriteParam.MODE_DISABLED).length;
  }
}
