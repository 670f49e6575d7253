import java.awt.color.*;
import java.awt.image.*;
import java.util.*;
import java.util.concurrent.Callable;

public class Colours {
  static final int[] SPACES = {
    ColorSpace.CS_sRGB, ColorSpace.CS_LINEAR_RGB, ColorSpace.CS_GRAY, ColorSpace.CS_CIEXYZ, ColorSpace.CS_PYCC
  };

  /** The messages of Little CMS differ between its releases. */
  static void show(String what, Callable<Object> result) {
    try {
      System.out.println(what + " " + result.call());
    } catch (Exception e) {
      System.out.println(what + " " + e.getClass());
    }
  }

  static BufferedImage picture(int type) {
    BufferedImage image = new BufferedImage(12, 9, type);
    Random random = new Random(type);
    for (int y = 0; y < 9; y++) for (int x = 0; x < 12; x++) image.setRGB(x, y, random.nextInt());
    return image.getSubimage(2, 1, 9, 7);
  }

  static Object sum(Raster raster) {
    return Arrays.hashCode(raster.getPixels(0, 0, raster.getWidth(), raster.getHeight(), (int[]) null));
  }

  static ICC_Profile copy(int space) {
    return ICC_Profile.getInstance(ICC_Profile.getInstance(space).getData());
  }

  static Object convert(ICC_Profile... chain) {
    return Arrays.hashCode(samples(chain));
  }

  static int[] samples(ICC_Profile... chain) {
    WritableRaster raster = Raster.createInterleavedRaster(DataBuffer.TYPE_BYTE, 9, 7, 3, null);
    raster.setRect(picture(BufferedImage.TYPE_INT_RGB).getRaster());
    return new ColorConvertOp(chain, null).filter(raster, null).getPixels(0, 0, 9, 7, (int[]) null);
  }

  static void edits() {
    ICC_Profile profile = copy(ColorSpace.CS_sRGB), linear = copy(ColorSpace.CS_LINEAR_RGB);
    byte[] curve = linear.getData(ICC_Profile.icSigRedTRCTag);
    show("before", () -> convert(profile, linear));
    profile.setData(ICC_Profile.icSigRedTRCTag, curve);
    show("after", () -> Arrays.equals(profile.getData(ICC_Profile.icSigRedTRCTag), curve) + " " + convert(profile, linear));
    show("saved", () -> convert(ICC_Profile.getInstance(profile.getData()), linear));
    byte[] header = profile.getData(ICC_Profile.icSigHead);
    header[ICC_Profile.icHdrRenderingIntent + 3] = 1;
    header[ICC_Profile.icHdrModel] = 'T';
    profile.setData(ICC_Profile.icSigHead, header);
    show("header", () -> Arrays.toString(Arrays.copyOfRange(profile.getData(ICC_Profile.icSigHead), 44, 80)));
    for (int tag : new int[] {ICC_Profile.icSigHead, ICC_Profile.icSigGreenTRCTag, 0x12345678})
      for (byte[] data : new byte[][] {null, {}, new byte[16]})
        show("bad tag", () -> {
          profile.setData(tag, data);
          return "set";
        });
    show("no tag", () -> profile.getData(0x12345678));
    show("no profile", () -> ICC_Profile.getInstance(new byte[200]));
    byte[] cut = linear.getData();
    Arrays.fill(cut, 128, 132, (byte) 0);
    show("no tags", () -> convert(ICC_Profile.getInstance(cut), linear));
  }

  public static void main(String[] args) {
    for (int id : SPACES) {
      ICC_Profile profile = ICC_Profile.getInstance(id);
      show("tags", () -> Arrays.hashCode(profile.getData(ICC_Profile.icSigMediaWhitePointTag)) + " " + profile.getNumComponents());
    }
    for (int id : SPACES) {
      ColorSpace space = ColorSpace.getInstance(id);
      float[] colour = {0.2f, 0.5f, 0.7f};
      for (float[] result : List.of(space.toRGB(colour), space.fromRGB(colour), space.toCIEXYZ(colour), space.fromCIEXYZ(colour)))
        System.out.println(Arrays.toString(result));
      if (id != ColorSpace.CS_sRGB) show("through", () -> sum(new ColorConvertOp(space, null).filter(picture(1), picture(5)).getRaster()));
    }
    ColorConvertOp plain = new ColorConvertOp(null), grey = new ColorConvertOp(ColorSpace.getInstance(ColorSpace.CS_GRAY), null);
    for (int[] types : new int[][] {{1, 10}, {10, 4}, {2, 6}, {3, 2}, {7, 3}, {5, 11}, {2, 1}, {8, 2}}) {
      if (types[0] >= 10 || types[1] >= 10) show(Arrays.toString(types), () -> sum(plain.filter(picture(types[0]), picture(types[1])).getRaster()));
      show("grey", () -> sum(grey.filter(picture(types[0]), picture(types[1])).getRaster()));
    }
    ICC_Profile srgb = copy(ColorSpace.CS_sRGB), linear = copy(ColorSpace.CS_LINEAR_RGB);
    int[] direct = samples(srgb, linear), roundabout = samples(srgb, linear, srgb, linear);
    int error = 0;
    for (int at = 0; at < direct.length; at++) error = Math.max(error, Math.abs(direct[at] - roundabout[at]));
    System.out.println("four profiles " + (error <= 2));
    edits();
  }
}
