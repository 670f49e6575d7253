import java.awt.*;
import java.awt.datatransfer.DataFlavor;
import java.awt.event.*;
import java.awt.image.BufferStrategy;
import java.io.File;
import java.nio.file.Files;
import javax.swing.*;

/** Prints what reaches it. Each component has a row of 100 by 30, counted from the top of its frame's contents. */
public class Windows {
    static void say(Object... words) {
        System.out.println(java.util.Arrays.toString(words).replaceAll("^.|.$|,", ""));
    }

    static <T extends Component> T row(Container parent, int row, T component) {
        Insets insets = parent instanceof Window ? parent.getInsets() : new Insets(0, 0, 0, 0);
        parent.add(component).setBounds(insets.left, insets.top + 30 * row, 100, 30);
        return component;
    }

    public static void main(String[] args) {
        say("splash", SplashScreen.getSplashScreen());
        EventQueue.invokeLater(() -> swing(new File(args[0])));
    }

    static void swing(File folder) {
        JFrame frame = new JFrame("Swing \"é\"\n");
        Container pane = frame.getContentPane();
        pane.setLayout(null);
        JTextField field = row(pane, 0, new JTextField());
        field.addActionListener(event -> say("entered", field.getText()));
        field.addFocusListener(new FocusAdapter() {
            public void focusGained(FocusEvent event) {
                say("focused");
            }
        });
        field.addInputMethodListener(new InputMethodListener() {
            public void inputMethodTextChanged(InputMethodEvent event) {
                EventQueue.invokeLater(() -> say("composing", event.getText() == null ? "nothing" : field.getText()));
            }

            public void caretPositionChanged(InputMethodEvent event) {}
        });

        JPanel pad = row(pane, 1, new JPanel());
        pad.setBackground(new Color(10, 20, 30));
        pad.setCursor(Cursor.getPredefinedCursor(Cursor.HAND_CURSOR));
        pad.addMouseWheelListener(event -> say("wheel", event.getWheelRotation(), event.getPreciseWheelRotation()));
        pad.addMouseListener(new MouseAdapter() {
            public void mouseClicked(MouseEvent event) {
                say("clicked", event.getButton(), event.getX(), event.getY(), event.isShiftDown());
            }
        });

        JLabel source = row(pane, 2, new JLabel("dragged"));
        source.setTransferHandler(new TransferHandler("text"));
        source.addMouseListener(new MouseAdapter() {
            public void mousePressed(MouseEvent event) {
                source.getTransferHandler().exportAsDrag(source, event, TransferHandler.COPY);
                say("dragging");
            }
        });
        row(pane, 3, new JLabel()).setTransferHandler(new TransferHandler() {
            public boolean canImport(TransferSupport support) {
                return true;
            }

            public boolean importData(TransferSupport support) {
                try {
                    DataFlavor flavor = support.getDataFlavors()[0];
                    Object data = support.getTransferable().getTransferData(flavor);
                    say("dropped", data instanceof java.util.List<?> files ? Files.readString(((File) files.get(0)).toPath()) : data);
                    if (data instanceof java.util.List<?> files) {
                        for (File file : new File[] {(File) files.get(0), ((File) files.get(0)).getParentFile()}) file.delete();
                    }
                    return true;
                } catch (Exception failure) {
                    throw new AssertionError(failure);
                }
            }
        });

        row(pane, 4, new JButton()).addActionListener(event -> {
            FileDialog open = new FileDialog(frame, "Open");
            open.setDirectory(folder.getPath());
            open.setVisible(true);
            say("opened", open.getFile(), open.getFiles()[0].length());
            JFileChooser save = new JFileChooser(folder);
            save.setSelectedFile(new File("out"));
            save.showSaveDialog(frame);
            try {
                Files.writeString(new File(save.getSelectedFile() + ".txt").toPath(), "saved");
            } catch (java.io.IOException failure) {
                throw new AssertionError(failure);
            }
        });

        frame.addComponentListener(new ComponentAdapter() {
            public void componentResized(ComponentEvent event) {
                say("resized", frame.getWidth(), frame.getHeight(), frame.getExtendedState());
            }
        });
        frame.addWindowListener(new WindowAdapter() {
            public void windowClosing(WindowEvent event) {
                frame.dispose();
                awt();
            }
        });
        frame.setSize(200, 200);
        frame.setVisible(true);
    }

    static void awt() {
        long semantic = AWTEvent.ACTION_EVENT_MASK | AWTEvent.ITEM_EVENT_MASK | AWTEvent.ADJUSTMENT_EVENT_MASK;
        Toolkit.getDefaultToolkit().addAWTEventListener(event -> {
            Object what = event instanceof ActionEvent action ? action.getActionCommand()
                    : event instanceof ItemEvent item ? item.getItem() : ((AdjustmentEvent) event).getValue();
            say(event.getSource().getClass().getSimpleName(), what);
        }, semantic);
        Frame frame = new Frame("AWT");
        frame.setLayout(null);
        frame.setMenuBar(new MenuBar());
        Menu menu = frame.getMenuBar().add(new Menu("Menu"));
        menu.add(new MenuItem("first", new MenuShortcut(KeyEvent.VK_F)));
        menu.add(new CheckboxMenuItem("second"));
        frame.addNotify();
        row(frame, 0, new TextField("old")).selectAll();
        Button button = row(frame, 1, new Button("pressed"));
        row(frame, 2, new Checkbox("checked"));
        Choice choice = row(frame, 3, new Choice());
        List list = row(frame, 4, new List());
        for (String item : new String[] {"one", "two"}) {
            choice.add(item);
            list.add(item);
        }
        row(frame, 5, new Scrollbar(Scrollbar.HORIZONTAL));
        Canvas canvas = new Canvas();
        canvas.setIgnoreRepaint(true);
        canvas.setSize(300, 300);
        row(frame, 6, new ScrollPane()).add(canvas);
        row(frame, 7, new TextArea("area"));
        row(frame, 8, new Label("label"));
        button.addActionListener(event -> {
            canvas.createBufferStrategy(2);
            BufferStrategy strategy = canvas.getBufferStrategy();
            Graphics graphics = strategy.getDrawGraphics();
            graphics.setColor(Color.RED);
            graphics.fillRect(0, 0, 300, 300);
            strategy.show();
            try {
                Point place = canvas.getLocationOnScreen();
                Robot robot = new Robot();
                say("robot", robot.getPixelColor(place.x + 5, place.y + 5).equals(Color.RED),
                        robot.getPixelColor(place.x + 150, place.y + 5).equals(Color.RED), SystemTray.isSupported());
            } catch (AWTException failure) {
                throw new AssertionError(failure);
            }
        });
        frame.addWindowListener(new WindowAdapter() {
            public void windowActivated(WindowEvent event) {
                say("activated", frame.getInsets().top);
            }

            public void windowClosing(WindowEvent event) {
                frame.dispose();
            }
        });
        frame.setSize(200, 400);
        frame.setVisible(true);
    }
}
