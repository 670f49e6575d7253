package tazza.awt;

import java.awt.AWTEvent;
import java.awt.Choice;
import java.awt.EventQueue;
import java.awt.event.ItemEvent;
import java.awt.event.MouseEvent;
import java.awt.peer.ChoicePeer;
import javax.swing.JComboBox;
import javax.swing.JComponent;

final class ChoiceWidget extends Widget<Choice, JComboBox<Object>> implements ChoicePeer {
    /** The event during which the list last closed. */
    private AWTEvent closer;

    ChoiceWidget(Choice target) {
        super(target);
    }

    /** Swing cannot tell equal strings apart. */
    private static Object entryOf(String text) {
        return new StringBuilder(text);
    }

    @Override
    JComboBox<Object> createSwing() {
        JComboBox<Object> box = new JComboBox<>() {
            @Override
            public boolean hasFocus() {
                return target.hasFocus();
            }

            @Override
            public void firePopupMenuWillBecomeInvisible() {
                closer = EventQueue.getCurrentEvent();
                super.firePopupMenuWillBecomeInvisible();
            }
        };
        box.setLightWeightPopupEnabled(false);
        if (box.getRenderer() instanceof JComponent renderer) renderer.putClientProperty("html.disable", true);
        for (int i = 0; i < target.getItemCount(); i++) box.addItem(entryOf(target.getItem(i)));
        box.setSelectedIndex(target.getSelectedIndex());
        box.addItemListener(event -> {
            if (!isByUser() || event.getStateChange() != ItemEvent.SELECTED) return;
            target.select(box.getSelectedIndex());
            post(new ItemEvent(target, ItemEvent.ITEM_STATE_CHANGED, target.getSelectedItem(), ItemEvent.SELECTED));
        });
        return box;
    }

    /** Swing takes a press on the widget for one outside the open list, and has closed that. It must not open again. */
    @Override
    public void handleEvent(AWTEvent event) {
        if (event != closer || event.getID() != MouseEvent.MOUSE_PRESSED) super.handleEvent(event);
    }

    @Override
    public void add(String item, int index) {
        quietly(() -> swing().insertItemAt(entryOf(item), index));
    }

    @Override
    public void remove(int index) {
        quietly(() -> swing().removeItemAt(index));
    }

    @Override
    public void removeAll() {
        quietly(swing()::removeAllItems);
    }

    @Override
    public void select(int index) {
        quietly(() -> swing().setSelectedIndex(index));
    }
}
