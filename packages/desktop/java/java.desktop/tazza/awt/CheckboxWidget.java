package tazza.awt;

import java.awt.Checkbox;
import java.awt.CheckboxGroup;
import java.awt.event.ItemEvent;
import java.awt.peer.CheckboxPeer;
import javax.swing.JCheckBox;
import javax.swing.JRadioButton;
import javax.swing.JToggleButton;

final class CheckboxWidget extends Widget<Checkbox, JToggleButton> implements CheckboxPeer {
    CheckboxWidget(Checkbox target) {
        super(target);
    }

    @Override
    JToggleButton createSwing() {
        JToggleButton box = target.getCheckboxGroup() == null
            ? new JCheckBox() {
                @Override
                public boolean hasFocus() {
                    return target.hasFocus();
                }
            }
            : new JRadioButton() {
                @Override
                public boolean hasFocus() {
                    return target.hasFocus();
                }
            };
        box.putClientProperty("html.disable", true);
        box.setText(target.getLabel());
        box.setSelected(target.getState());
        box.addActionListener(event -> toggle());
        return box;
    }

    private void toggle() {
        boolean was = target.getState();
        // The chosen one of a group refuses this.
        target.setState(!was);
        setState(target.getState());
        if (target.getState() == was) return;
        post(
            new ItemEvent(
                target,
                ItemEvent.ITEM_STATE_CHANGED,
                target.getLabel(),
                was ? ItemEvent.DESELECTED : ItemEvent.SELECTED
            )
        );
    }

    @Override
    boolean inheritsBackground() {
        return true;
    }

    @Override
    public void setState(boolean state) {
        swing().setSelected(state);
    }

    @Override
    public void setCheckboxGroup(CheckboxGroup group) {
        build();
        expose();
    }

    @Override
    public void setLabel(String label) {
        swing().setText(label);
    }
}
