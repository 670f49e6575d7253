package tazza.awt;

import java.awt.CheckboxMenuItem;
import java.awt.Component;
import java.awt.Event;
import java.awt.EventQueue;
import java.awt.Font;
import java.awt.Frame;
import java.awt.Menu;
import java.awt.MenuBar;
import java.awt.MenuComponent;
import java.awt.MenuItem;
import java.awt.MenuShortcut;
import java.awt.event.ActionEvent;
import java.awt.event.InputEvent;
import java.awt.event.ItemEvent;
import java.awt.peer.CheckboxMenuItemPeer;
import java.awt.peer.MenuBarPeer;
import java.awt.peer.PopupMenuPeer;
import javax.swing.JCheckBoxMenuItem;
import javax.swing.JMenu;
import javax.swing.JMenuItem;
import javax.swing.JPopupMenu;
import javax.swing.KeyStroke;

/** The peer of any of AWT's menu components. It keeps nothing: Swing's menus are made from AWT's as they open. */
final class MenuEntry implements MenuBarPeer, PopupMenuPeer, CheckboxMenuItemPeer {
    private final MenuComponent target;

    MenuEntry(MenuComponent target) {
        this.target = target;
    }

    static JMenu menuFor(Menu menu) {
        JMenu swing = new JMenu() {
            @Override
            protected void fireMenuSelected() {
                fill(getPopupMenu(), menu);
                super.fireMenuSelected();
            }
        };
        describe(swing, menu);
        return swing;
    }

    private static void fill(JPopupMenu popup, Menu menu) {
        popup.setLightWeightPopupEnabled(false);
        popup.removeAll();
        for (int i = 0; i < menu.getItemCount(); i++) {
            MenuItem item = menu.getItem(i);
            if (item instanceof Menu inner) popup.add(menuFor(inner));
            else if ("-".equals(item.getLabel())) popup.addSeparator();
            else popup.add(itemFor(item));
        }
    }

    private static JMenuItem itemFor(MenuItem item) {
        JMenuItem swing = item instanceof CheckboxMenuItem box
            ? new JCheckBoxMenuItem("", box.getState())
            : new JMenuItem();
        describe(swing, item);
        MenuShortcut shortcut = item.getShortcut();
        if (shortcut != null) {
            int shift = shortcut.usesShiftModifier() ? InputEvent.SHIFT_DOWN_MASK : 0;
            swing.setAccelerator(KeyStroke.getKeyStroke(shortcut.getKey(), InputEvent.CTRL_DOWN_MASK | shift));
        }
        swing.addActionListener(event -> {
            if (item instanceof CheckboxMenuItem box) {
                box.setState(!box.getState());
                int change = box.getState() ? ItemEvent.SELECTED : ItemEvent.DESELECTED;
                Heavyweight.post(new ItemEvent(box, ItemEvent.ITEM_STATE_CHANGED, box.getLabel(), change));
            } else {
                Heavyweight.post(
                    new ActionEvent(
                        item,
                        ActionEvent.ACTION_PERFORMED,
                        item.getActionCommand(),
                        event.getWhen(),
                        event.getModifiers()
                    )
                );
            }
        });
        return swing;
    }

    private static void describe(JMenuItem swing, MenuItem item) {
        swing.putClientProperty("html.disable", true);
        swing.setText(item.getLabel());
        swing.setEnabled(item.isEnabled());
        if (item.getFont() != null) swing.setFont(item.getFont());
    }

    @Override
    @SuppressWarnings("deprecation")
    public void show(Event event) {
        EventQueue.invokeLater(() -> {
            Component origin = (Component) event.target;
            if (!origin.isShowing()) return;
            JPopupMenu popup = new JPopupMenu();
            fill(popup, (Menu) target);
            MenuKeys.serve(popup);
            popup.show(origin, event.x, event.y);
        });
    }

    /** Only the names in a bar show all the time. */
    private void changed() {
        Object bar = target instanceof MenuBar ? target : target.getParent();
        if (
            bar instanceof MenuBar menus &&
            menus.getParent() instanceof Frame frame &&
            Heavyweight.of(frame) instanceof TopLevel window
        ) {
            MenuStrip strip = window.menus();
            if (strip != null) strip.refill();
        }
    }

    @Override
    public void addMenu(Menu menu) {
        changed();
    }

    @Override
    public void delMenu(int index) {
        changed();
    }

    @Override
    public void addHelpMenu(Menu menu) {
        changed();
    }

    @Override
    public void setLabel(String label) {
        changed();
    }

    @Override
    public void setEnabled(boolean isEnabled) {
        changed();
    }

    @Override
    public void setFont(Font font) {
        changed();
    }

    @Override
    public void addItem(MenuItem item) {}

    @Override
    public void delItem(int index) {}

    @Override
    public void setState(boolean state) {}

    @Override
    public void dispose() {
        DisplayToolkit.disposed(target, this);
    }
}
