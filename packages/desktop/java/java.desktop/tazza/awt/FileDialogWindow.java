package tazza.awt;

import java.awt.EventQueue;
import java.awt.FileDialog;
import java.awt.event.WindowAdapter;
import java.awt.event.WindowEvent;
import java.awt.peer.FileDialogPeer;
import java.io.File;
import java.io.FilenameFilter;
import javax.swing.JDialog;
import javax.swing.JFileChooser;
import javax.swing.filechooser.FileFilter;
import sun.awt.AWTAccessor;

/** AWT's file dialog never shows itself. A dialog of Swing's does, which it owns and so does not block. */
final class FileDialogWindow extends TopLevel implements FileDialogPeer {
    private final FileDialog dialog;
    private volatile JDialog standIn;

    FileDialogWindow(FileDialog dialog) {
        super(dialog);
        this.dialog = dialog;
    }

    @Override
    public void setVisible(boolean visible) {
        EventQueue.invokeLater(() -> {
            if (standIn != null) standIn.dispose();
            standIn = null;
            if (visible && dialog.isVisible()) show();
        });
    }

    private void show() {
        JFileChooser chooser = new JFileChooser(
            dialog.getDirectory() == null ? System.getProperty("user.dir") : dialog.getDirectory()
        );
        chooser.setDialogType(
            dialog.getMode() == FileDialog.SAVE ? JFileChooser.SAVE_DIALOG : JFileChooser.OPEN_DIALOG
        );
        chooser.setMultiSelectionEnabled(dialog.isMultipleMode());
        if (dialog.getFile() != null) chooser.setSelectedFile(
            chooser.getCurrentDirectory().toPath().resolve(dialog.getFile()).toFile()
        );
        FilenameFilter filter = dialog.getFilenameFilter();
        if (filter != null) {
            chooser.setAcceptAllFileFilterUsed(false);
            chooser.setFileFilter(
                new FileFilter() {
                    @Override
                    public boolean accept(File file) {
                        return file.isDirectory() || filter.accept(file.getParentFile(), file.getName());
                    }

                    @Override
                    public String getDescription() {
                        return "Matching files";
                    }
                }
            );
        }
        chooser.addActionListener(event -> {
            if (!JFileChooser.APPROVE_SELECTION.equals(event.getActionCommand())) close();
            else if (chooser.isMultiSelectionEnabled()) close(chooser.getSelectedFiles());
            else close(chooser.getSelectedFile());
        });
        standIn = new JDialog(dialog, dialog.getTitle());
        standIn.add(chooser);
        standIn.addWindowListener(
            new WindowAdapter() {
                @Override
                public void windowClosing(WindowEvent event) {
                    close();
                }
            }
        );
        standIn.pack();
        standIn.setLocationRelativeTo(dialog.getOwner());
        standIn.setVisible(true);
    }

    private void close(File... files) {
        AWTAccessor.FileDialogAccessor fields = AWTAccessor.getFileDialogAccessor();
        String folder = files.length == 0 ? null : files[0].getAbsoluteFile().getParent();
        fields.setDirectory(
            dialog,
            folder == null || folder.endsWith(File.separator) ? folder : folder + File.separator
        );
        fields.setFile(dialog, files.length == 0 ? null : files[0].getName());
        fields.setFiles(dialog, files);
        dialog.setVisible(false);
    }

    @Override
    TopLevel standIn() {
        return of(standIn) instanceof TopLevel peer ? peer : this;
    }

    // The chooser reads these three from the dialog when it opens.
    @Override
    public void setFile(String file) {}

    @Override
    public void setDirectory(String folder) {}

    @Override
    public void setFilenameFilter(FilenameFilter filter) {}
}
