import java.awt.*;
import java.io.IOException;
import java.nio.file.Files;
import java.util.stream.Collectors;
import javax.swing.*;
import javax.swing.table.DefaultTableModel;

public class Planets {
    private static final String[] COLUMNS = {"Planet", "Diameter (km)", "Year (days)", "Has rings"};
    private static final Object[][] ROWS = {
        {"Mercury", 4_879, 88.0, false},
        {"Venus", 12_104, 224.7, false},
        {"Earth", 12_756, 365.2, false},
        {"Mars", 6_792, 687.0, false},
        {"Jupiter", 142_984, 4_331.0, true},
        {"Saturn", 120_536, 10_747.0, true},
        {"Uranus", 51_118, 30_589.0, true},
        {"Neptune", 49_528, 59_800.0, true},
    };

    public static void main(String[] args) {
        SwingUtilities.invokeLater(Planets::show);
    }

    private static void show() {
        DefaultTableModel model = new DefaultTableModel(ROWS, COLUMNS) {
            @Override
            public Class<?> getColumnClass(int column) {
                return ROWS[0][column].getClass();
            }
        };
        JTable table = new JTable(model);
        table.setAutoCreateRowSorter(true);
        table.setFillsViewportHeight(true);
        table.setRowHeight(24);
        table.setPreferredScrollableViewportSize(new Dimension(480, 240));

        JMenu menu = new JMenu("Table");
        menu.setMnemonic('T');
        addItem(menu, "Add a row", "control I", () -> model.addRow(new Object[] {"Pluto", 2_376, 90_560.0, false}));
        addItem(menu, "Save as…", "control S", () -> save(table, model));

        JFrame frame = new JFrame("Planets");
        frame.setJMenuBar(new JMenuBar());
        frame.getJMenuBar().add(menu);
        frame.add(new JScrollPane(table));
        frame.setDefaultCloseOperation(JFrame.DISPOSE_ON_CLOSE);
        frame.pack();
        frame.setLocationRelativeTo(null);
        frame.setVisible(true);
    }

    private static void addItem(JMenu menu, String name, String keys, Runnable action) {
        JMenuItem item = menu.add(name);
        item.setAccelerator(KeyStroke.getKeyStroke(keys));
        item.addActionListener(event -> action.run());
    }

    private static void save(JTable table, DefaultTableModel model) {
        JFileChooser chooser = new JFileChooser(".");
        chooser.setSelectedFile(new java.io.File("planets.txt"));
        if (chooser.showSaveDialog(table) != JFileChooser.APPROVE_OPTION) return;
        String text = model.getDataVector().stream().map(row -> row + "\n").collect(Collectors.joining());
        try {
            Files.writeString(chooser.getSelectedFile().toPath(), text);
        } catch (IOException failure) {
            JOptionPane.showMessageDialog(table, failure, "Not saved", JOptionPane.ERROR_MESSAGE);
        }
    }
}
