import java.awt.*;
import java.awt.font.*;
import java.awt.geom.*;
import java.awt.image.*;
import java.io.*;
import java.util.*;

/** Measures, shapes and draws text. A line has a name, a kind that says how near its values must be, and those. */
public class Text {
    static final String SAMPLE = "AVATAR office, To g\u00e9 \u00c5@8%";
    static final FontRenderContext PLAIN = new FontRenderContext(null, false, false);

    static void show(String name, String kind, Object... values) {
        System.out.println(String.join("|", name, kind, Arrays.deepToString(values)));
    }

    static void show(String name, String kind, Rectangle2D box) {
        show(name, kind, box.getMinX(), box.getMinY(), box.getMaxX(), box.getMaxY());
    }

    static void measure(String name, Font font, FontRenderContext context) {
        LineMetrics line = font.getLineMetrics(SAMPLE, context);
        show(name + " line", "measure", line.getAscent(), line.getDescent(), line.getLeading());
        show(name + " widest", "measure", font.getMaxCharBounds(context));
        GlyphVector glyphs = font.createGlyphVector(context, SAMPLE);
        show(name + " advances", "measure", glyphs.getGlyphPositions(0, SAMPLE.length() + 1, null));
        show(name + " bounds", "measure", glyphs.getVisualBounds());
        show(name + " outline", "measure", glyphs.getOutline(3, 4).getBounds2D());
        show(name + " pixels", "pixel", glyphs.getPixelBounds(context, 0, 0));
    }

    static void shape(String name, Font font, String text, int direction) {
        font = font.deriveFont(15f).deriveFont(Map.of(TextAttribute.KERNING, 1, TextAttribute.LIGATURES, 1));
        GlyphVector glyphs = font.layoutGlyphVector(PLAIN, text.toCharArray(), 0, text.length(), direction);
        int count = glyphs.getNumGlyphs();
        show(name + " glyphs", "same", glyphs.getGlyphCodes(0, count, null), glyphs.getGlyphCharIndices(0, count, null));
        show(name + " positions", "measure", glyphs.getGlyphPositions(0, count + 1, null));
        show(name + " layout", "measure", new TextLayout(text, font, PLAIN).getBounds());
    }

    static void draw(String name, String kind, Font font, Object antialiasing) {
        BufferedImage image = new BufferedImage(200, 24, BufferedImage.TYPE_3BYTE_BGR);
        Graphics2D g = image.createGraphics();
        g.setRenderingHint(RenderingHints.KEY_TEXT_ANTIALIASING, antialiasing);
        g.setFont(font);
        g.drawString(SAMPLE, 2, 17);
        byte[] pixels = ((DataBufferByte) image.getRaster().getDataBuffer()).getData();
        System.out.println(String.join("|", name, kind, Base64.getEncoder().encodeToString(pixels)));
    }

    public static void main(String[] args) throws Exception {
        Map<String, Font> fonts = new LinkedHashMap<>();
        for (String argument : args) {
            String[] parts = argument.split("=", 2);
            try (InputStream in = new FileInputStream(parts[1])) {
                Font[] all = parts[0].startsWith("type1") ? new Font[] {Font.createFont(Font.TYPE1_FONT, in)} : Font.createFonts(in);
                Font font = all[all.length - 1];
                fonts.put(parts[0], font);
                show(parts[0], "same", all.length, font.getFontName(), font.getNumGlyphs(), font.canDisplayUpTo("a\ufb01\u4e2d"));
            } catch (FontFormatException e) {
                show(parts[0], "same", "refused");
            }
        }
        fonts.forEach((name, font) -> {
            measure(name, font.deriveFont(12f), PLAIN);
            measure(name + " fractional", font.deriveFont(13.4f), new FontRenderContext(null, true, true));
        });
        for (String name : new String[] {"hinted", "unhinted", "cff", "type1"}) {
            Font font = fonts.get(name).deriveFont(13f);
            String kind = name.equals("hinted") ? "picture" : "likeness";
            draw(name + " monochrome", kind, font, RenderingHints.VALUE_TEXT_ANTIALIAS_OFF);
            draw(name + " grey", kind, font, RenderingHints.VALUE_TEXT_ANTIALIAS_ON);
            shape(name, font, SAMPLE, 0);
        }

        Font sans = fonts.get("hinted").deriveFont(12f);
        draw("styled", "likeness", sans.deriveFont(Font.BOLD | Font.ITALIC), RenderingHints.VALUE_TEXT_ANTIALIAS_ON);
        draw("lcd", "likeness", sans, RenderingHints.VALUE_TEXT_ANTIALIAS_LCD_HRGB);
        draw("vertical lcd", "likeness", sans, RenderingHints.VALUE_TEXT_ANTIALIAS_LCD_VRGB);
        measure("styled", sans.deriveFont(Font.BOLD | Font.ITALIC), PLAIN);
        measure("turned", sans.deriveFont(AffineTransform.getRotateInstance(0.5)), PLAIN);
        measure("dense screen", sans, new FontRenderContext(AffineTransform.getScaleInstance(2, 2), true, false));
        for (float size : new float[] {0, 0.5f, 300}) measure("size " + size, sans.deriveFont(size), PLAIN);

        String arabic = "\u0627\u0644\u0633\u0644\u0627\u0645\u064f \u0639\u0644\u064a\u0643\u0645";
        shape("arabic", sans, arabic, Font.LAYOUT_RIGHT_TO_LEFT);
        shape("bidi", sans, "abc \u05e9\u05b8\u05dc\u05d5\u05dd def", 0);
        shape("marks", sans, "e\u0301x\u0323 a\u200db \u2229\ufe00 \ud83d\ude00 \ud800", 0);
        shape("indic", fonts.get("indic"), "\u0915\u094d\u0937\u0924\u094d\u0930\u093f\u092f \u0915\u0930\u094d\u092e", 0);
        shape("kern table", fonts.get("kerned"), SAMPLE, 0);

        for (String name : new String[] {"Dialog", "Serif", "Monospaced", "Lohit Devanagari", "Bitstream Charter", "None such"}) {
            for (int style : new int[] {Font.PLAIN, Font.BOLD | Font.ITALIC}) {
                Font font = new Font(name, style, 12);
                show(name + style, "same", font.getFontName());
                show(name + style + " width", "measure", font.getStringBounds("Wi 1", PLAIN));
            }
        }
        show("fallback", "measure", new TextLayout("a \u0915\u093f " + arabic, new Font("Serif", 0, 12), PLAIN).getBounds());
        show("families", "same", (Object[]) GraphicsEnvironment.getLocalGraphicsEnvironment().getAvailableFontFamilyNames());
    }
}
