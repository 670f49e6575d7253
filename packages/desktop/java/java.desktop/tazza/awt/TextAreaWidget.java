package tazza.awt;

import java.awt.Dimension;
import java.awt.FontMetrics;
import java.awt.TextArea;
import java.awt.peer.TextAreaPeer;
import javax.swing.JComponent;
import javax.swing.JScrollPane;
import javax.swing.JTextArea;

final class TextAreaWidget extends TextWidget<TextArea, JTextArea> implements TextAreaPeer {
    private final int bars = target.getScrollbarVisibility();
    private final boolean scrollsAcross =
        bars == TextArea.SCROLLBARS_BOTH || bars == TextArea.SCROLLBARS_HORIZONTAL_ONLY;
    private final boolean scrollsDown = bars == TextArea.SCROLLBARS_BOTH || bars == TextArea.SCROLLBARS_VERTICAL_ONLY;

    TextAreaWidget(TextArea target) {
        super(target);
    }

    @Override
    JTextArea createSwing() {
        JTextArea area = new JTextArea() {
            @Override
            public boolean hasFocus() {
                return target.hasFocus();
            }
        };
        area.setLineWrap(!scrollsAcross);
        area.setWrapStyleWord(true);
        return area;
    }

    @Override
    JComponent surround(JTextArea area) {
        return new JScrollPane(
            area,
            scrollsDown ? JScrollPane.VERTICAL_SCROLLBAR_ALWAYS : JScrollPane.VERTICAL_SCROLLBAR_NEVER,
            scrollsAcross ? JScrollPane.HORIZONTAL_SCROLLBAR_ALWAYS : JScrollPane.HORIZONTAL_SCROLLBAR_NEVER
        );
    }

    @Override
    public boolean handlesWheelScrolling() {
        return true;
    }

    @Override
    public void insert(String text, int position) {
        replaceRange(text, position, position);
    }

    /** The caret follows, so that a log shows its end. */
    @Override
    public void replaceRange(String text, int start, int end) {
        int length = swing().getDocument().getLength();
        int from = Math.max(Math.min(start, length), 0);
        change(() -> swing().replaceRange(text, from, Math.max(Math.min(end, length), from)));
        setCaretPosition(from + (text == null ? 0 : text.length()));
    }

    @Override
    public Dimension getMinimumSize() {
        return getMinimumSize(10, 60);
    }

    @Override
    public Dimension getPreferredSize(int rows, int columns) {
        return getMinimumSize(rows, columns);
    }

    @Override
    public Dimension getMinimumSize(int rows, int columns) {
        FontMetrics metrics = getFontMetrics(target.getFont());
        return new Dimension(
            metrics.charWidth('0') * columns + (scrollsDown ? 20 : 4),
            metrics.getHeight() * rows + (scrollsAcross ? 20 : 4)
        );
    }
}
