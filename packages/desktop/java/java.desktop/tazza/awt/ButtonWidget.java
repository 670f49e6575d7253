package tazza.awt;

import java.awt.Button;
import java.awt.Insets;
import java.awt.peer.ButtonPeer;
import javax.swing.JButton;

final class ButtonWidget extends Widget<Button, JButton> implements ButtonPeer {
    ButtonWidget(Button target) {
        super(target);
    }

    @Override
    JButton createSwing() {
        JButton button = new JButton() {
            @Override
            public boolean hasFocus() {
                return target.hasFocus();
            }
        };
        button.putClientProperty("html.disable", true);
        button.setMargin(new Insets(1, 6, 1, 6));
        button.setText(target.getLabel());
        button.addActionListener(event -> postAction(target.getActionCommand()));
        return button;
    }

    @Override
    public void setLabel(String label) {
        swing().setText(label);
    }
}
