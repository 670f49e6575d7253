package tazza.awt;

import java.awt.Dimension;
import java.awt.TextField;
import java.awt.peer.TextFieldPeer;
import javax.swing.JPasswordField;

/** A password field with no echo character shows its text. */
final class TextFieldWidget extends TextWidget<TextField, JPasswordField> implements TextFieldPeer {
    TextFieldWidget(TextField target) {
        super(target);
    }

    @Override
    JPasswordField createSwing() {
        JPasswordField field = new JPasswordField() {
            @Override
            public boolean hasFocus() {
                return target.hasFocus();
            }
        };
        field.enableInputMethods(true);
        field.addActionListener(event -> postAction(getText()));
        return field;
    }

    @Override
    void open() {
        super.open();
        setEchoChar(target.getEchoChar());
    }

    @Override
    public void setEchoChar(char echo) {
        swing().setEchoChar(echo);
        swing().putClientProperty("JPasswordField.cutCopyAllowed", echo == 0);
    }

    @Override
    public Dimension getMinimumSize() {
        return getMinimumSize(Math.max(getText().length(), 1));
    }

    @Override
    public Dimension getPreferredSize(int columns) {
        return getMinimumSize(columns);
    }

    @Override
    public Dimension getMinimumSize(int columns) {
        return new Dimension(
            getFontMetrics(target.getFont()).charWidth('0') * columns + 16,
            super.getMinimumSize().height + 4
        );
    }
}
