import java.awt.*;
import javax.swing.*;

public class Order {
    private final JTextField name = new JTextField(18);
    private final JComboBox<String> drink = new JComboBox<>(new String[] {"Espresso", "Cappuccino", "Caffè latte"});
    private final JSpinner cups = new JSpinner(new SpinnerNumberModel(1, 1, 12, 1));
    private final JSlider sugar = new JSlider(0, 3, 0);
    private final JCheckBox toGo = new JCheckBox("To go");
    private final JFrame frame = new JFrame("Order a coffee");
    private final JPanel form = new JPanel(new GridBagLayout());

    public static void main(String[] args) {
        SwingUtilities.invokeLater(() -> new Order().show());
    }

    private void show() {
        sugar.setMajorTickSpacing(1);
        sugar.setPaintLabels(true);
        sugar.setSnapToTicks(true);
        JButton order = new JButton("Order");
        order.setToolTipText("Enter does this too");
        order.addActionListener(event -> order());

        addRow("Name", name);
        addRow("Drink", drink);
        addRow("Cups", cups);
        addRow("Sugar", sugar);
        addRow("", toGo);
        addRow("", order);
        form.setBorder(BorderFactory.createEmptyBorder(12, 12, 12, 12));

        frame.add(form);
        frame.getRootPane().setDefaultButton(order);
        frame.setDefaultCloseOperation(JFrame.DISPOSE_ON_CLOSE);
        frame.pack();
        frame.setLocationRelativeTo(null);
        frame.setVisible(true);
    }

    private void addRow(String label, JComponent field) {
        GridBagConstraints place = new GridBagConstraints();
        place.insets = new Insets(5, 5, 5, 5);
        place.anchor = GridBagConstraints.LINE_START;
        form.add(new JLabel(label), place);
        place.gridwidth = GridBagConstraints.REMAINDER;
        place.fill = GridBagConstraints.HORIZONTAL;
        place.weightx = 1;
        form.add(field, place);
    }

    private void order() {
        if (name.getText().isBlank()) {
            JOptionPane.showMessageDialog(frame, "Whose order is it?", "No name", JOptionPane.WARNING_MESSAGE);
            name.requestFocusInWindow();
            return;
        }
        String where = toGo.isSelected() ? "to go" : "for here";
        System.out.println(name.getText() + ": " + cups.getValue() + " × " + drink.getSelectedItem()
                + ", sugar " + sugar.getValue() + ", " + where);
    }
}
