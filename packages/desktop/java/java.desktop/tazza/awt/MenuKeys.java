package tazza.awt;

import java.awt.KeyEventDispatcher;
import java.awt.KeyboardFocusManager;
import java.awt.event.KeyEvent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import javax.swing.JComponent;
import javax.swing.JMenu;
import javax.swing.JMenuBar;
import javax.swing.JMenuItem;
import javax.swing.JPopupMenu;
import javax.swing.MenuElement;
import javax.swing.MenuSelectionManager;

/** The keyboard in AWT's menus. Swing's own bindings need a root pane, which AWT's windows lack. */
final class MenuKeys implements KeyEventDispatcher {
    static {
        KeyboardFocusManager.getCurrentKeyboardFocusManager().addKeyEventDispatcher(new MenuKeys());
    }

    private final MenuSelectionManager manager = MenuSelectionManager.defaultManager();

    private MenuKeys() {}

    /** Marks a bar or a popup as one of AWT's. */
    static void serve(JComponent root) {
        root.putClientProperty(MenuKeys.class, true);
    }

    @Override
    public boolean dispatchKeyEvent(KeyEvent event) {
        MenuElement[] path = manager.getSelectedPath();
        boolean isPressed = event.getID() == KeyEvent.KEY_PRESSED;
        if (path.length == 0) {
            TopLevel window = Focus.INSTANCE.active();
            MenuStrip strip = window == null ? null : window.menus();
            if (
                strip == null || !isPressed || event.getKeyCode() != KeyEvent.VK_F10 || event.getModifiersEx() != 0
            ) return false;
            open(List.of(strip.swing), next(strip.swing, null, 1));
            return true;
        }
        if (!(path[0] instanceof JComponent root) || root.getClientProperty(MenuKeys.class) == null) return false;
        if (isPressed) press(event.getKeyCode(), Arrays.asList(path));
        return true;
    }

    private void press(int keyCode, List<MenuElement> path) {
        int depth = path.size();
        while (depth > 0 && !(path.get(depth - 1) instanceof JPopupMenu)) depth--;
        if (depth == 0 || keyCode == KeyEvent.VK_ESCAPE || keyCode == KeyEvent.VK_F10) {
            manager.clearSelectedPath();
            return;
        }
        List<MenuElement> toPopup = path.subList(0, depth);
        MenuElement item = depth < path.size() ? path.get(depth) : null;
        boolean isInBar = path.get(0) instanceof JMenuBar;
        switch (keyCode) {
            case KeyEvent.VK_DOWN, KeyEvent.VK_UP -> select(
                toPopup,
                next(path.get(depth - 1), item, keyCode == KeyEvent.VK_UP ? -1 : 1)
            );
            case KeyEvent.VK_LEFT -> {
                if (depth > (isInBar ? 3 : 1)) select(path.subList(0, depth - 1), null);
                else if (isInBar) open(path.subList(0, 1), next(path.get(0), path.get(1), -1));
            }
            case KeyEvent.VK_RIGHT -> {
                if (item instanceof JMenu) open(toPopup, item);
                else if (isInBar) open(path.subList(0, 1), next(path.get(0), path.get(1), 1));
            }
            case KeyEvent.VK_ENTER, KeyEvent.VK_SPACE -> {
                if (item instanceof JMenu) {
                    open(toPopup, item);
                } else {
                    manager.clearSelectedPath();
                    if (item instanceof JMenuItem chosen) chosen.doClick(0);
                }
            }
            default -> {}
        }
    }

    /** The enabled entry after or before another, in a circle. Null if there is none. */
    private static MenuElement next(MenuElement parent, MenuElement from, int step) {
        List<MenuElement> entries = new ArrayList<>(Arrays.asList(parent.getSubElements()));
        entries.removeIf(entry -> !entry.getComponent().isEnabled());
        if (entries.isEmpty()) return null;
        int index = entries.indexOf(from);
        return entries.get(Math.floorMod(index < 0 && step < 0 ? -1 : index + step, entries.size()));
    }

    private void open(List<? extends MenuElement> above, MenuElement menu) {
        if (menu == null) return;
        JPopupMenu popup = ((JMenu) menu).getPopupMenu();
        List<MenuElement> path = select(select(above, menu), popup);
        select(path, next(popup, null, 1));
    }

    private List<MenuElement> select(List<? extends MenuElement> above, MenuElement last) {
        List<MenuElement> path = new ArrayList<>(above);
        if (last != null) path.add(last);
        manager.setSelectedPath(path.toArray(new MenuElement[0]));
        return path;
    }
}
