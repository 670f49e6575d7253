package tazza.awt;

import java.awt.Component;
import java.awt.Container;
import java.awt.EventQueue;
import java.awt.Point;
import java.awt.datatransfer.DataFlavor;
import java.awt.datatransfer.Transferable;
import java.awt.datatransfer.UnsupportedFlavorException;
import java.awt.dnd.DnDConstants;
import java.awt.event.ActionEvent;
import java.awt.event.ActionListener;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import javax.swing.JFileChooser;
import javax.swing.JOptionPane;
import javax.swing.plaf.basic.BasicFileChooserUI;
import sun.awt.SunToolkit;

/** Files that the user brings into the VM or takes out, through a file chooser or by dropping them. */
final class FileTransfers {
    private static final long LARGEST = 256 << 20;
    // In milliseconds: how long a saved file must stay as it is, and how long the program has to write it.
    private static final int QUIET_TIME = 400;
    private static final int LONGEST_SAVE = 120_000;

    /** Those of the drop that is arriving. */
    private static List<File> dropped = new ArrayList<>();

    private record FileList(List<File> files) implements Transferable {
        @Override
        public DataFlavor[] getTransferDataFlavors() {
            return new DataFlavor[] { DataFlavor.javaFileListFlavor };
        }

        @Override
        public boolean isDataFlavorSupported(DataFlavor flavor) {
            return DataFlavor.javaFileListFlavor.equals(flavor);
        }

        @Override
        public Object getTransferData(DataFlavor flavor) throws UnsupportedFlavorException {
            if (!isDataFlavorSupported(flavor)) throw new UnsupportedFlavorException(flavor);
            return files;
        }
    }

    private FileTransfers() {}

    /** Which buttons the display puts in a dialog's title bar. */
    static String offeredIn(Container window) {
        Component chooser = chooserIn(window);
        return chooser == null
            ? "none"
            : ((JFileChooser) chooser).getDialogType() == JFileChooser.SAVE_DIALOG ? "save" : "open";
    }

    /** By name, so that a program without one does not load its class. */
    private static Component chooserIn(Container container) {
        for (Component child : container.getComponents()) {
            if (SunToolkit.isInstanceOf(child, "javax.swing.JFileChooser")) return child;
            Component found = child instanceof Container inner ? chooserIn(inner) : null;
            if (found != null) return found;
        }
        return null;
    }

    static void upload(TopLevel window, String name, byte[] bytes) {
        EventQueue.invokeLater(() -> {
            JFileChooser chooser = (JFileChooser) chooserIn(window.target);
            if (chooser == null) return;
            try {
                File file = create(chooser.getCurrentDirectory().toPath(), name, bytes);
                chooser.rescanCurrentDirectory();
                if (chooser.isMultiSelectionEnabled()) chooser.setSelectedFiles(new File[] { file });
                else chooser.setSelectedFile(file);
            } catch (IOException | InvalidPathException failure) {
                complain(window.target, "Could not write " + name + ": " + failure);
            }
        });
    }

    /** @param left how many more files this drop has */
    static void drop(TopLevel window, String name, byte[] bytes, int left, Point point) {
        if (chooserIn(window.target) != null) {
            upload(window, name, bytes);
            return;
        }
        try {
            dropped.add(create(Files.createTempDirectory("dropped"), name, bytes));
        } catch (IOException | InvalidPathException failure) {
            complain(window.target, "Could not write " + name + ": " + failure);
        }
        if (left > 0 || dropped.isEmpty()) return;
        Drop drop = new Drop(new FileList(dropped), DnDConstants.ACTION_COPY);
        dropped = new ArrayList<>();
        EventQueue.invokeLater(() -> {
            drop.moveTo(point, DnDConstants.ACTION_COPY);
            drop.finish();
        });
    }

    /** It stays in the folder whatever its name, and replaces no file. */
    private static File create(Path folder, String given, byte[] bytes) throws IOException {
        String name = given.replaceAll("[/\\\\:\0]", "_").replaceFirst("^\\.{0,2}$", "file");
        int dot = name.lastIndexOf('.') > 0 ? name.lastIndexOf('.') : name.length();
        for (int count = 1;; count++) {
            Path path = folder.resolve(
                count == 1 ? name : name.substring(0, dot) + " (" + count + ")" + name.substring(dot)
            );
            try {
                return Files.write(path, bytes, StandardOpenOption.CREATE_NEW).toFile();
            } catch (FileAlreadyExistsException taken) {
                continue;
            }
        }
    }

    static void download(TopLevel window) {
        EventQueue.invokeLater(() -> {
            JFileChooser chooser = (JFileChooser) chooserIn(window.target);
            if (chooser == null) return;
            File file = chooser.getSelectedFile();
            if (chooser.getDialogType() == JFileChooser.SAVE_DIALOG) saveAndSend(chooser);
            else if (file != null && file.isFile()) send(file, chooser);
            else complain(chooser, "Select a file to download.");
        });
    }

    private static void saveAndSend(JFileChooser chooser) {
        ActionListener listener = event -> {
            if (!JFileChooser.APPROVE_SELECTION.equals(event.getActionCommand())) return;
            File file = chooser.getSelectedFile();
            long since = System.currentTimeMillis();
            Thread thread = new Thread(null, () -> sendOnceWritten(file, since), "AWT-Download", 0, false);
            thread.setDaemon(true);
            thread.start();
        };
        chooser.addActionListener(listener);
        try {
            // Only the look and feel knows the name that has been typed.
            if (chooser.getUI() instanceof BasicFileChooserUI ui) {
                ui
                    .getApproveSelectionAction()
                    .actionPerformed(new ActionEvent(chooser, ActionEvent.ACTION_PERFORMED, ""));
            } else {
                chooser.approveSelection();
            }
        } finally {
            chooser.removeActionListener(listener);
        }
    }

    /** Nothing says when a program has saved. So this waits until the file is new, and it and the program rest. */
    private static void sendOnceWritten(File chosen, long since) {
        String last = null;
        try {
            for (int waited = 0; waited < LONGEST_SAVE; waited += QUIET_TIME) {
                Thread.sleep(QUIET_TIME);
                EventQueue.invokeAndWait(() -> {});
                File file = writtenAs(chosen, since);
                String now = file == null ? null : file + " " + file.length() + " " + file.lastModified();
                if (now != null && now.equals(last)) {
                    send(file, null);
                    return;
                }
                last = now;
            }
        } catch (InterruptedException | InvocationTargetException stopped) {
            Thread.currentThread().interrupt();
        }
    }

    /** Many programs add an extension to the name that was chosen. A file's time may lag the clock by a tick. */
    private static File writtenAs(File chosen, long since) {
        File[] named = chosen
            .getAbsoluteFile()
            .getParentFile()
            .listFiles((folder, name) -> (name + ".").startsWith(chosen.getName() + "."));
        File best = null;
        for (File file : named == null ? new File[0] : named) {
            boolean isNew = file.isFile() && file.lastModified() >= since - 20;
            if (isNew && (best == null || file.getName().length() < best.getName().length())) best = file;
        }
        return best;
    }

    private static void send(File file, Component parent) {
        try {
            if (file.length() > LARGEST) throw new IOException("it has more than 256 MiB");
            new Message("download").with("name", file.getName()).withData(Files.readAllBytes(file.toPath())).send();
        } catch (IOException failure) {
            complain(parent, "Could not download " + file.getName() + ": " + failure);
        }
    }

    private static void complain(Component parent, String text) {
        EventQueue.invokeLater(() -> JOptionPane.showMessageDialog(parent, text, "Error", JOptionPane.ERROR_MESSAGE));
    }
}
