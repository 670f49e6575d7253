import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Random;
import org.apache.pdfbox.pdmodel.*;
import org.apache.pdfbox.pdmodel.font.*;
import org.apache.pdfbox.pdmodel.graphics.image.*;
import org.apache.pdfbox.pdmodel.graphics.state.PDExtendedGraphicsState;
import org.apache.pdfbox.rendering.PDFRenderer;

/**
 * `Pdf write FILE FONT` writes a page of a report: text, a table, a chart and two images.
 * `Pdf render FILE PAGES` renders a file's first page that often, at 150 dots an inch. It prints a checksum of the pixels, and
 * for the last third of the pages the median time and the process's mean CPU time, in milliseconds.
 */
public class Pdf {
    static final String[] WORDS = "the quarter's revenue grew in every region while costs of delivery fell against our plan".split(" ");

    public static void main(String[] args) throws Exception {
        if (args[0].equals("write")) write(new File(args[1]), new File(args[2]));
        else render(new File(args[1]), Integer.parseInt(args[2]));
    }

    static void render(File file, int pages) throws Exception {
        var system = (com.sun.management.OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        long[] times = new long[pages];
        int first = pages - Math.max(pages / 3, 1);
        long cpu = 0;
        BufferedImage image = null;
        try (PDDocument document = PDDocument.load(file)) {
            for (int i = 0; i < pages; i++) {
                if (i == first) cpu = system.getProcessCpuTime();
                long start = System.nanoTime();
                image = new PDFRenderer(document).renderImageWithDPI(0, 150);
                times[i] = System.nanoTime() - start;
            }
        }
        cpu = system.getProcessCpuTime() - cpu;
        Arrays.sort(times, first, pages);
        int checksum = Arrays.hashCode(image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth()));
        System.out.println(checksum + " " + times[(first + pages) / 2] / 1e6 + " " + cpu / 1e6 / (pages - first));
    }

    static void write(File file, File fontFile) throws Exception {
        Random random = new Random(1);
        try (PDDocument document = new PDDocument()) {
            document.addPage(new PDPage());
            PDFont font = PDType0Font.load(document, fontFile);
            try (PDPageContentStream page = new PDPageContentStream(document, document.getPage(0))) {
                text(page, font, 22, 50, 740, "Quarterly report");
                for (int line = 0; line < 22; line++) {
                    StringBuilder words = new StringBuilder();
                    while (words.length() < 96) words.append(WORDS[random.nextInt(WORDS.length)]).append(' ');
                    text(page, font, 9, 50, 715 - 12 * line, words.toString());
                }
                table(page, font, random);
                chart(page, random);
                page.drawImage(JPEGFactory.createFromImage(document, picture(640, 480, BufferedImage.TYPE_INT_RGB)), 340, 70, 220, 165);
                page.drawImage(LosslessFactory.createFromImage(document, picture(96, 96, BufferedImage.TYPE_INT_ARGB)), 510, 728, 50, 50);
            }
            document.save(file);
        }
    }

    static void text(PDPageContentStream page, PDFont font, float size, float x, float y, String text) throws Exception {
        page.setNonStrokingColor(Color.BLACK);
        page.beginText();
        page.setFont(font, size);
        page.newLineAtOffset(x, y);
        page.showText(text);
        page.endText();
    }

    static void table(PDPageContentStream page, PDFont font, Random random) throws Exception {
        page.setLineWidth(0.5f);
        for (int row = 0; row < 12; row++) {
            for (int column = 0; column < 6; column++) {
                float x = 50 + 85 * column, y = 425 - 15 * row;
                page.setNonStrokingColor(row % 2 == 0 ? new Color(0xe8eef8) : Color.WHITE);
                page.addRect(x, y, 85, 15);
                page.fillAndStroke();
                text(page, font, 8, x + 6, y + 4, random.nextInt(100_000) + ".00");
            }
        }
    }

    static void chart(PDPageContentStream page, Random random) throws Exception {
        page.saveGraphicsState();
        PDExtendedGraphicsState translucent = new PDExtendedGraphicsState();
        translucent.setNonStrokingAlphaConstant(0.4f);
        page.setGraphicsStateParameters(translucent);
        page.setLineWidth(1.5f);
        for (Color color : new Color[] {Color.RED, Color.BLUE, Color.ORANGE}) {
            page.setNonStrokingColor(color);
            page.moveTo(50, 70);
            for (float x = 50, y = 70; x < 310; x += 20) page.curveTo(x + 10, y, x + 10, y = 90 + random.nextInt(140), x + 20, y);
            page.lineTo(310, 70);
            page.closeAndFillAndStroke();
        }
        page.restoreGraphicsState();
    }

    static BufferedImage picture(int width, int height, int type) {
        BufferedImage image = new BufferedImage(width, height, type);
        for (int y = 0; y < height; y++) {
            for (int x = 0; x < width; x++) image.setRGB(x, y, (x + y + 64) << 24 | (x * y >> 6 & 255) << 16 | (x & 255) << 8 | y & 255);
        }
        return image;
    }
}
