package tazza.awt;

import java.awt.AWTEvent;
import java.awt.Dimension;
import java.awt.EventQueue;
import java.awt.FontMetrics;
import java.awt.List;
import java.awt.event.ItemEvent;
import java.awt.event.KeyEvent;
import java.awt.event.MouseEvent;
import java.awt.peer.ListPeer;
import java.util.BitSet;
import javax.swing.DefaultListModel;
import javax.swing.DefaultListSelectionModel;
import javax.swing.JComponent;
import javax.swing.JList;
import javax.swing.JScrollPane;
import javax.swing.ListSelectionModel;

final class ListWidget extends Widget<List, JList<String>> implements ListPeer {
    private final DefaultListModel<String> items = new DefaultListModel<>();

    ListWidget(List target) {
        super(target);
    }

    @Override
    JList<String> createSwing() {
        JList<String> list = new JList<>(items) {
            @Override
            public boolean hasFocus() {
                return target.hasFocus();
            }
        };
        if (list.getCellRenderer() instanceof JComponent renderer) renderer.putClientProperty("html.disable", true);
        list.setSelectionModel(
            new DefaultListSelectionModel() {
                /** In AWT's multiple mode a click toggles one item, and the arrow keys only move. */
                @Override
                public void setSelectionInterval(int anchor, int lead) {
                    if (!target.isMultipleMode()) super.setSelectionInterval(lead, lead);
                    else if (EventQueue.getCurrentEvent().getID() != MouseEvent.MOUSE_PRESSED) moveLeadSelectionIndex(
                        lead
                    );
                    else if (isSelectedIndex(lead)) removeSelectionInterval(lead, lead);
                    else addSelectionInterval(lead, lead);
                }
            }
        );
        for (String item : target.getItems()) items.addElement(item);
        for (int index : target.getSelectedIndexes()) list.addSelectionInterval(index, index);
        return list;
    }

    @Override
    JComponent surround(JList<String> list) {
        return new JScrollPane(list);
    }

    @Override
    void open() {
        super.open();
        setMultipleMode(target.isMultipleMode());
        if (target.getVisibleIndex() >= 0) makeVisible(target.getVisibleIndex());
    }

    @Override
    public void handleEvent(AWTEvent event) {
        if (!(event instanceof MouseEvent || event instanceof KeyEvent) || event.getID() == MouseEvent.MOUSE_MOVED) {
            super.handleEvent(event);
            return;
        }
        BitSet before = selection();
        int lead = swing().getLeadSelectionIndex();
        boolean isKey = event.getID() == KeyEvent.KEY_PRESSED && !((KeyEvent) event).isConsumed();
        int keyCode = isKey ? ((KeyEvent) event).getKeyCode() : KeyEvent.VK_UNDEFINED;
        if (keyCode == KeyEvent.VK_SPACE && lead >= 0 && before.get(lead) && target.isMultipleMode()) deselect(lead);
        else super.handleEvent(event);
        BitSet after = selection();
        before.xor(after);
        before
            .stream()
            .filter(index -> after.get(index) || target.isMultipleMode())
            .forEach(index ->
                post(
                    new ItemEvent(
                        target,
                        ItemEvent.ITEM_STATE_CHANGED,
                        index,
                        after.get(index) ? ItemEvent.SELECTED : ItemEvent.DESELECTED
                    )
                )
            );
        boolean isDoubleClick =
            event instanceof MouseEvent mouse &&
            mouse.getID() == MouseEvent.MOUSE_CLICKED &&
            mouse.getClickCount() == 2 &&
            mouse.getX() < swing().getParent().getWidth();
        if ((isDoubleClick || keyCode == KeyEvent.VK_ENTER) && lead >= 0 && lead < items.size()) postAction(
            items.get(lead)
        );
    }

    private BitSet selection() {
        BitSet selection = new BitSet();
        for (int index : getSelectedIndexes()) selection.set(index);
        return selection;
    }

    @Override
    public boolean handlesWheelScrolling() {
        return true;
    }

    @Override
    public int[] getSelectedIndexes() {
        return swing().getSelectedIndices();
    }

    @Override
    public void add(String item, int index) {
        int at = index < 0 || index > items.size() ? items.size() : index;
        items.add(at, item);
        // Swing selects an item that comes just before a selected one.
        if (swing().isSelectedIndex(at)) deselect(at);
    }

    @Override
    public void delItems(int first, int last) {
        items.removeRange(first, last);
    }

    @Override
    public void removeAll() {
        items.clear();
    }

    @Override
    public void select(int index) {
        if (index >= 0 && index < items.size()) swing().addSelectionInterval(index, index);
    }

    @Override
    public void deselect(int index) {
        if (index >= 0) swing().removeSelectionInterval(index, index);
    }

    @Override
    public void makeVisible(int index) {
        EventQueue.invokeLater(() -> {
            stage.root();
            swing().ensureIndexIsVisible(index);
        });
    }

    @Override
    public void setMultipleMode(boolean isMultiple) {
        swing()
            .setSelectionMode(
                isMultiple ? ListSelectionModel.MULTIPLE_INTERVAL_SELECTION : ListSelectionModel.SINGLE_SELECTION
            );
    }

    @Override
    public Dimension getMinimumSize() {
        return getMinimumSize(4);
    }

    @Override
    public Dimension getPreferredSize(int rows) {
        return getMinimumSize(rows);
    }

    @Override
    public Dimension getMinimumSize(int rows) {
        FontMetrics metrics = getFontMetrics(target.getFont());
        return new Dimension(metrics.charWidth('0') * 15 + 20, (metrics.getHeight() + 2) * rows + 4);
    }
}
