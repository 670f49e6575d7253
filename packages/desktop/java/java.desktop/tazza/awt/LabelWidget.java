package tazza.awt;

import java.awt.Label;
import java.awt.peer.LabelPeer;
import javax.swing.BorderFactory;
import javax.swing.JLabel;

final class LabelWidget extends Widget<Label, JLabel> implements LabelPeer {
    LabelWidget(Label target) {
        super(target);
    }

    @Override
    JLabel createSwing() {
        JLabel label = new JLabel();
        label.putClientProperty("html.disable", true);
        label.setOpaque(true);
        label.setBorder(BorderFactory.createEmptyBorder(3, 2, 3, 4));
        return label;
    }

    @Override
    void open() {
        super.open();
        setText(target.getText());
        setAlignment(target.getAlignment());
    }

    @Override
    boolean inheritsBackground() {
        return true;
    }

    @Override
    public boolean isFocusable() {
        return false;
    }

    /** An empty label is as high as any other. */
    @Override
    public void setText(String text) {
        swing().setText(text == null || text.isEmpty() ? " " : text);
    }

    @Override
    public void setAlignment(int alignment) {
        swing()
            .setHorizontalAlignment(
                alignment == Label.CENTER ? JLabel.CENTER : alignment == Label.RIGHT ? JLabel.RIGHT : JLabel.LEFT
            );
    }
}
