package tazza.awt;

import java.awt.EventQueue;
import java.awt.datatransfer.Clipboard;
import java.awt.datatransfer.ClipboardOwner;
import java.awt.datatransfer.DataFlavor;
import java.awt.datatransfer.StringSelection;
import java.awt.datatransfer.Transferable;
import java.awt.datatransfer.UnsupportedFlavorException;
import java.io.IOException;

/** Holds anything within the VM. Text is offered to the display, and comes from there when the user pastes. */
final class SystemClipboard extends Clipboard {
    static final SystemClipboard INSTANCE = new SystemClipboard();

    private static final class Nothing implements Transferable {
        @Override
        public DataFlavor[] getTransferDataFlavors() {
            return new DataFlavor[0];
        }

        @Override
        public boolean isDataFlavorSupported(DataFlavor flavor) {
            return false;
        }

        @Override
        public Object getTransferData(DataFlavor flavor) throws UnsupportedFlavorException {
            throw new UnsupportedFlavorException(flavor);
        }
    }

    private String text = "";

    private SystemClipboard() {
        super("System");
        contents = new Nothing();
    }

    @Override
    public synchronized void setContents(Transferable given, ClipboardOwner newOwner) {
        if (given == null) throw new NullPointerException("contents");
        super.setContents(given, newOwner);
        text = textOf(given);
        new Message("copy").with("text", text).send();
    }

    /** The program's own copy is kept if the text is the same, since it may have richer flavors. */
    void paste(String pasted) {
        String lines = pasted.replace("\r\n", "\n");
        EventQueue.invokeLater(() -> {
            synchronized (this) {
                if (lines.equals(text)) return;
                text = lines;
                super.setContents(new StringSelection(lines), null);
            }
        });
    }

    private static String textOf(Transferable contents) {
        try {
            boolean hasText = contents.isDataFlavorSupported(DataFlavor.stringFlavor);
            return hasText && contents.getTransferData(DataFlavor.stringFlavor) instanceof String string ? string : "";
        } catch (UnsupportedFlavorException | IOException unavailable) {
            return "";
        }
    }
}
