import java.awt.Point;
import java.awt.Rectangle;
import java.awt.color.*;
import java.awt.image.*;
import java.io.*;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.zip.CRC32;
import javax.imageio.*;
import javax.imageio.event.*;
import javax.imageio.metadata.*;
import javax.imageio.plugins.jpeg.*;
import javax.imageio.stream.*;

/** Prints a checksum of each file that it writes, and of the pixels that it reads back. */
public class Jpeg {
  static final String FORMAT = "javax_imageio_jpeg_image_1.0";

  static BufferedImage picture(int width, int height, int type) {
    BufferedImage image = new BufferedImage(width, height, type);
    paint(image.getRaster());
    return image;
  }

  static WritableRaster paint(WritableRaster raster) {
    Random random = new Random(raster.getWidth());
    for (int y = 0; y < raster.getHeight(); y++)
      for (int x = 0; x < raster.getWidth(); x++)
        for (int band = 0; band < raster.getNumBands(); band++) {
          int sample = x > y + 20 ? random.nextInt(256) : x < 9 ? 255 * (band & 1) : x * (band + 2) + y * 3;
          raster.setSample(x, y, band, sample & ((1 << raster.getSampleModel().getSampleSize(band)) - 1));
        }
    return raster;
  }

  static String sum(byte[] bytes) {
    CRC32 crc = new CRC32();
    crc.update(bytes);
    return bytes.length + ":" + Long.toHexString(crc.getValue());
  }

  static String sum(Raster raster) {
    int[] samples = raster.getPixels(0, 0, raster.getWidth(), raster.getHeight(), (int[]) null);
    return raster.getWidth() + "x" + raster.getHeight() + "x" + raster.getNumBands() + ":" + Arrays.hashCode(samples);
  }

  static void show(String what, Callable<Object> result) {
    try {
      System.out.println(what + " " + result.call());
    } catch (Exception e) {
      System.out.println(what + " " + e);
    }
  }

  static ImageWriter writer(OutputStream out) {
    ImageWriter writer = ImageIO.getImageWritersByFormatName("jpeg").next();
    writer.setOutput(new MemoryCacheImageOutputStream(out));
    return writer;
  }

  static ImageReader reader(byte[] file) {
    ImageReader reader = ImageIO.getImageReadersByFormatName("jpeg").next();
    reader.setInput(new MemoryCacheImageInputStream(new ByteArrayInputStream(file)));
    reader.addIIOReadWarningListener((source, warning) -> System.out.println("  warning: " + warning));
    return reader;
  }

  static byte[] write(IIOImage image, Consumer<JPEGImageWriteParam> choose) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ImageWriter writer = writer(out);
    JPEGImageWriteParam param = new JPEGImageWriteParam(null);
    choose.accept(param);
    writer.write(null, image, param);
    ((ImageOutputStream) writer.getOutput()).close();
    writer.dispose();
    return out.toByteArray();
  }

  static IIOImage plain(BufferedImage image) {
    return new IIOImage(image, null, null);
  }

  static IIOImage sampled(BufferedImage image, int across, int down, int restarts) throws IOException {
    IIOMetadata metadata = writer(new ByteArrayOutputStream()).getDefaultImageMetadata(new ImageTypeSpecifier(image), null);
    IIOMetadataNode root = (IIOMetadataNode) metadata.getAsTree(FORMAT);
    IIOMetadataNode luma = (IIOMetadataNode) root.getElementsByTagName("componentSpec").item(0);
    luma.setAttribute("HsamplingFactor", "" + across);
    luma.setAttribute("VsamplingFactor", "" + down);
    IIOMetadataNode interval = new IIOMetadataNode("dri");
    interval.setAttribute("interval", "" + restarts);
    if (restarts > 0) root.getLastChild().insertBefore(interval, root.getLastChild().getFirstChild());
    metadata.setFromTree(FORMAT, root);
    return new IIOImage(image, null, metadata);
  }

  static void roundTrip(String what, IIOImage image, Consumer<JPEGImageWriteParam> choose) {
    show(what, () -> {
      byte[] file = write(image, choose);
      String raw = sum(file) + " " + sum(reader(file).readRaster(0, null));
      return image.hasRaster() ? raw : raw + " " + sum(reader(file).read(0).getRaster());
    });
  }

  static final Consumer<JPEGImageWriteParam> USUAL = param -> {};
  static final Consumer<JPEGImageWriteParam> PROGRESSIVE = param -> param.setProgressiveMode(ImageWriteParam.MODE_DEFAULT);

  static Consumer<JPEGImageWriteParam> quality(float quality) {
    return param -> {
      param.setCompressionMode(ImageWriteParam.MODE_EXPLICIT);
      param.setCompressionQuality(quality);
    };
  }

  static void writing(BufferedImage colour) throws IOException {
    for (int type : new int[] {1, 2, 5, 8, 10, 11, 13}) roundTrip("type " + type, plain(picture(35, 19, type)), USUAL);
    for (int[] size : new int[][] {{1, 1}, {3, 17}, {16, 16}, {17, 10}}) {
      roundTrip(Arrays.toString(size), plain(picture(size[0], size[1], 1)), USUAL);
      roundTrip("progressive", plain(picture(size[0], size[1], 1)), PROGRESSIVE);
    }
    for (float quality : new float[] {0, 0.3f, 1}) roundTrip("quality", plain(colour), quality(quality));
    roundTrip("fine progressive", plain(colour), quality(1).andThen(PROGRESSIVE));
    roundTrip("grey progressive", plain(picture(40, 30, 10)), PROGRESSIVE);
    roundTrip("optimized", plain(colour), param -> param.setOptimizeHuffmanTables(true));
    for (int[] factors : new int[][] {{1, 1, 0}, {2, 1, 3}, {4, 2, 1}, {3, 1, 0}, {4, 4, 0}}) {
      roundTrip(Arrays.toString(factors), sampled(colour, factors[0], factors[1], factors[2]), USUAL);
      roundTrip("progressive", sampled(colour, factors[0], factors[1], factors[2]), PROGRESSIVE);
    }
    roundTrip("part", plain(colour), param -> {
      param.setSourceRegion(new Rectangle(5, 7, 50, 31));
      param.setSourceSubsampling(3, 2, 1, 0);
    });
    for (int bands = 1; bands <= 4; bands++) {
      Raster raster = paint(Raster.createInterleavedRaster(DataBuffer.TYPE_BYTE, 21, 18, bands, new Point()));
      roundTrip(bands + " bands", new IIOImage(raster, null, null), USUAL);
    }
    roundTrip("too wide", plain(new BufferedImage(65501, 1, 10)), USUAL);
  }

  static void reading(byte[] file) {
    List<Consumer<ImageReadParam>> choices = List.of(
        param -> param.setSourceRegion(new Rectangle(9, 3, 20, 11)),
        param -> param.setSourceSubsampling(3, 4, 2, 1),
        param -> param.setSourceBands(new int[] {2, 0, 1}),
        param -> param.setDestinationType(ImageTypeSpecifier.createFromBufferedImageType(10)));
    for (Consumer<ImageReadParam> choose : choices) {
      ImageReadParam param = new JPEGImageReadParam();
      choose.accept(param);
      show("chosen", () -> sum(reader(file).read(0, param).getRaster()));
    }
  }

  @SuppressWarnings("unchecked")
  static <T> T listener(Class<T> type, java.util.function.BiConsumer<String, Object[]> hear) {
    return (T) java.lang.reflect.Proxy.newProxyInstance(null, new Class<?>[] {type}, (self, method, args) -> {
      hear.accept(method.getName(), args);
      return null;
    });
  }

  static void listening(byte[] file, int abortAt) {
    ImageReader reader = reader(file);
    Map<String, Integer> heard = new TreeMap<>();
    reader.addIIOReadUpdateListener(listener(IIOReadUpdateListener.class, (name, args) -> {
      if (heard.merge(name, 1, Integer::sum) == abortAt) reader.abort();
    }));
    reader.addIIOReadProgressListener(listener(IIOReadProgressListener.class, (name, args) -> heard.merge(name, 1, Integer::sum)));
    show("listening", () -> sum(reader.read(0).getRaster()) + heard);
  }

  static void abbreviated(BufferedImage colour) throws IOException {
    int[] steps = new int[64];
    Arrays.setAll(steps, at -> 3 + 4 * at);
    JPEGQTable[] tables = {new JPEGQTable(steps), JPEGQTable.K2Chrominance};
    JPEGHuffmanTable[] dc = {JPEGHuffmanTable.StdDCChrominance, JPEGHuffmanTable.StdDCLuminance};
    JPEGHuffmanTable[] ac = {JPEGHuffmanTable.StdACChrominance, JPEGHuffmanTable.StdACLuminance};
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ImageWriter writer = writer(out);
    JPEGImageWriteParam param = new JPEGImageWriteParam(null);
    param.setEncodeTables(tables, dc, ac);
    writer.prepareWriteSequence(writer.getDefaultStreamMetadata(param));
    writer.writeToSequence(plain(colour), null);
    writer.writeToSequence(plain(picture(20, 20, 1)), null);
    writer.endWriteSequence();
    ((ImageOutputStream) writer.getOutput()).close();
    ImageReader reader = reader(out.toByteArray());
    show("sequence", () -> sum(out.toByteArray()) + " " + sum(reader.read(0).getRaster()) + " " + sum(reader.read(1).getRaster())
        + " " + reader.getNumImages(true) + " " + (reader.getStreamMetadata() != null));

    IIOImage bare = sampled(colour, 2, 2, 0);
    IIOMetadataNode root = (IIOMetadataNode) bare.getMetadata().getAsTree(FORMAT);
    for (String name : List.of("dqt", "dht")) root.getLastChild().removeChild(root.getElementsByTagName(name).item(0));
    bare.getMetadata().setFromTree(FORMAT, root);
    steps[63] = 300;
    tables[0] = new JPEGQTable(steps);
    byte[] file = write(bare, it -> it.setEncodeTables(tables, dc, ac));
    JPEGImageReadParam given = new JPEGImageReadParam();
    given.setDecodeTables(tables, dc, ac);
    show("bare", () -> sum(file) + " " + sum(reader(file).read(0, given).getRaster()));
  }

  static byte[] edited(byte[] file, int marker, int offset, int... values) {
    byte[] copy = file.clone();
    int at = 0;
    while (copy[at] != -1 || copy[at + 1] != (byte) marker) at++;
    for (int value : values) copy[at + offset++] = (byte) value;
    return copy;
  }

  static void broken(byte[] file) {
    for (byte[] bad : List.of(
        Arrays.copyOf(file, file.length - 2), Arrays.copyOf(file, file.length * 2 / 3), "not a picture".getBytes(),
        edited(file, 0xc0, 4, 12), edited(file, 0xc0, 5, 0, 0), edited(file, 0xc0, 11, 0x55), edited(file, 0xc0, 12, 3),
        edited(file, 0xda, 5, 9), edited(file, 0xc4, 5, 200)))
      show("broken", () -> sum(reader(bad).read(0).getRaster()));
    ImageReadParam corner = new JPEGImageReadParam();
    corner.setSourceRegion(new Rectangle(0, 0, 8, 8));
    show("vast", () -> sum(reader(edited(file, 0xc0, 5, 0xf0, 0, 0x40, 0)).read(0, corner).getRaster()).substring(0, 5));
  }

  static String decodeAsToolkit(byte[] file) throws Exception {
    ImageProducer source = java.awt.Toolkit.getDefaultToolkit().createImage(file).getSource();
    PixelGrabber grabber = new PixelGrabber(source, 0, 0, 20, 20, new int[400], 0, 20);
    return grabber.grabPixels() + " " + Arrays.hashCode((int[]) grabber.getPixels());
  }

  public static void main(String[] args) throws Exception {
    System.setProperty("java.awt.headless", "true");
    BufferedImage colour = picture(70, 75, 1);
    writing(colour);
    byte[] file = write(plain(colour), USUAL), progressive = write(plain(colour), PROGRESSIVE);
    for (byte[] each : List.of(file, progressive)) {
      reading(each);
      listening(each, -1);
      show("toolkit", () -> decodeAsToolkit(each));
    }
    listening(file, 10);
    abbreviated(colour);
    broken(file);

    byte[] inks = write(new IIOImage(paint(Raster.createInterleavedRaster(0, 21, 18, 4, new Point())), null, null), USUAL);
    for (int transform : new int[] {0, 2}) {
      ByteArrayOutputStream adobe = new ByteArrayOutputStream();
      adobe.write(new byte[] {-1, -40, -1, -18, 0, 14, 'A', 'd', 'o', 'b', 'e', 0, 100, 0, 0, 0, 0, (byte) transform});
      adobe.write(inks, 2, inks.length - 2);
      show("inks", () -> sum(reader(adobe.toByteArray()).read(0).getRaster()));
    }

    ColorSpace linear = new ICC_ColorSpace(ICC_Profile.getInstance(ICC_Profile.getInstance(ColorSpace.CS_LINEAR_RGB).getData()));
    ColorModel model = new ComponentColorModel(linear, false, false, 1, DataBuffer.TYPE_BYTE);
    byte[] tagged = write(plain(new BufferedImage(model, paint(model.createCompatibleWritableRaster(20, 20)), false, null)), USUAL);
    show("profile", () -> sum(reader(tagged).read(0).getRaster()));
  }
}
