// test: {"modes": ["default"], "ownProcess": true, "flags": ["-Djava.awt.headless=true"]}
import java.awt.*;
import java.awt.image.BufferedImage;
import java.io.*;
import javax.imageio.ImageIO;

/** Each rule of compositing, and the shapes that Java 2D draws with no screen. */
public class HeadlessDrawing {
    static BufferedImage filled(int type, int argb) {
        var image = new BufferedImage(24, 24, type);
        for (int i = 0; i < 24 * 24; i++) image.setRGB(i % 24, i / 24, argb);
        return image;
    }

    static int hash(BufferedImage image) { return java.util.Arrays.hashCode(image.getRGB(0, 0, 24, 24, null, 0, 24)); }

    public static void main(String[] args) throws IOException {
        for (int rule = AlphaComposite.CLEAR; rule <= AlphaComposite.XOR; rule++) {
            var image = filled(BufferedImage.TYPE_INT_ARGB, 0x80204060);
            Graphics2D pen = image.createGraphics();
            pen.setComposite(AlphaComposite.getInstance(rule, 0.75f));
            pen.drawImage(filled(BufferedImage.TYPE_INT_ARGB, 0xc0f08010), 20, -3, null);
            System.out.printf("%d %08x %08x%n", rule, image.getRGB(21, 5), image.getRGB(5, 5));
        }
        var image = filled(BufferedImage.TYPE_3BYTE_BGR, -1);
        Graphics2D pen = image.createGraphics();
        pen.setColor(Color.RED);
        pen.drawLine(1, 2, 20, 9);
        pen.drawRect(3, 3, 15, 15);
        System.out.println(hash(image));
        pen.setColor(new Color(0, 0, 255, 100));
        pen.fillRect(2, 2, 9, 9);
        System.out.println(hash(image));
        pen.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        pen.setStroke(new BasicStroke(3));
        pen.drawOval(4, 4, 15, 11);
        var scaled = filled(BufferedImage.TYPE_INT_RGB, 0);
        scaled.createGraphics().drawImage(image, 1, 1, 40, 17, null);
        System.out.println(hash(scaled));
        var jpeg = new ByteArrayOutputStream();
        ImageIO.write(scaled, "jpg", jpeg);
        System.out.println(hash(ImageIO.read(new ByteArrayInputStream(jpeg.toByteArray()))));
    }
}
