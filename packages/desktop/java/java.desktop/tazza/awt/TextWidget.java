package tazza.awt;

import java.awt.TextComponent;
import java.awt.event.TextEvent;
import java.awt.im.InputMethodRequests;
import java.awt.peer.TextComponentPeer;
import javax.swing.event.DocumentEvent;
import javax.swing.event.DocumentListener;
import javax.swing.text.JTextComponent;

abstract class TextWidget<T extends TextComponent, S extends JTextComponent>
    extends Widget<T, S>
    implements TextComponentPeer, DocumentListener {
    TextWidget(T target) {
        super(target);
    }

    /** The widget does not know this peer yet, and so answers from its own fields. */
    @Override
    void open() {
        super.open();
        setText(target.getText());
        select(target.getSelectionStart(), target.getSelectionEnd());
        setEditable(target.isEditable());
        swing().getDocument().addDocumentListener(this);
    }

    /** Tells of a replacement once, where Swing would tell of a removal and an insertion. */
    final void change(Runnable edit) {
        quietly(edit);
        if (Heavyweight.of(target) == this) post(new TextEvent(target, TextEvent.TEXT_VALUE_CHANGED));
    }

    @Override
    public void insertUpdate(DocumentEvent event) {
        if (isByUser()) post(new TextEvent(target, TextEvent.TEXT_VALUE_CHANGED));
    }

    @Override
    public void removeUpdate(DocumentEvent event) {
        insertUpdate(event);
    }

    @Override
    public void changedUpdate(DocumentEvent event) {}

    @Override
    public String getText() {
        return swing().getText();
    }

    @Override
    public void setText(String text) {
        change(() -> {
            swing().setText(text);
            swing().setCaretPosition(0);
        });
    }

    @Override
    public void setEditable(boolean isEditable) {
        swing().setEditable(isEditable);
    }

    @Override
    public int getSelectionStart() {
        return swing().getSelectionStart();
    }

    @Override
    public int getSelectionEnd() {
        return swing().getSelectionEnd();
    }

    @Override
    public void select(int start, int end) {
        swing().select(start, end);
    }

    @Override
    public int getCaretPosition() {
        return swing().getCaretPosition();
    }

    @Override
    public void setCaretPosition(int position) {
        select(position, position);
    }

    @Override
    public InputMethodRequests getInputMethodRequests() {
        return swing().getInputMethodRequests();
    }
}
