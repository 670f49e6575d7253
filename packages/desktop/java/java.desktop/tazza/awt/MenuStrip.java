package tazza.awt;

import java.awt.EventQueue;
import java.awt.Insets;
import java.awt.Menu;
import java.awt.MenuBar;
import java.awt.Rectangle;
import javax.swing.Box;
import javax.swing.JMenuBar;

/** AWT's menu bar, which lies in the top inset of its frame. */
final class MenuStrip {
    final int height;
    final JMenuBar swing = new JMenuBar();
    private final TopLevel window;
    private final MenuBar bar;
    private final Stage stage;

    MenuStrip(TopLevel window, MenuBar bar) {
        this.window = window;
        this.bar = bar;
        height = window.getFontMetrics(bar.getFont()).getHeight() + 8;
        stage = new Stage(window);
        stage.setContent(swing);
        MenuKeys.serve(swing);
        fit();
        refill();
    }

    Heavyweight<?> peer() {
        return stage.peer;
    }

    void fit() {
        Insets frame = window.frameInsets();
        stage.place(new Rectangle(frame.left, frame.top, window.bounds.width - frame.left - frame.right, height));
    }

    void refill() {
        EventQueue.invokeLater(() -> {
            swing.removeAll();
            Menu help = bar.getHelpMenu();
            for (int i = 0; i < bar.getMenuCount(); i++) {
                if (bar.getMenu(i) != help) swing.add(MenuEntry.menuFor(bar.getMenu(i)));
            }
            if (help != null) {
                swing.add(Box.createHorizontalGlue());
                swing.add(MenuEntry.menuFor(help));
            }
            repaint();
        });
    }

    void repaint() {
        EventQueue.invokeLater(() -> stage.root().repaint());
    }

    void close() {
        stage.close();
    }
}
