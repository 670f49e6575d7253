package tazza.awt;

import java.awt.Component;
import java.awt.EventQueue;
import java.awt.KeyboardFocusManager;
import java.awt.Rectangle;
import java.awt.event.InputMethodEvent;
import java.awt.font.TextAttribute;
import java.awt.font.TextHitInfo;
import java.awt.im.InputMethodRequests;
import java.text.AttributedString;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/** Text that the browser's input method composes, dead keys included. It shows in the component, and is then typed. */
final class ComposedText {
    private static final AtomicBoolean IS_CARET_DUE = new AtomicBoolean();
    // These two belong to the event dispatch thread.
    private static Component composing;
    private static Rectangle caret;

    private ComposedText() {}

    static void compose(String text) {
        EventQueue.invokeLater(() -> show(text));
    }

    static void commit(String text) {
        compose("");
        Keyboard.type(text, 0);
        followCaret();
    }

    private static void show(String text) {
        Component client = text.isEmpty() ? null : client();
        if (composing != null && composing != client) send(composing, null, 0);
        composing = client;
        if (client == null) return;
        Map<TextAttribute, ?> underlined = Map.of(
            TextAttribute.INPUT_METHOD_UNDERLINE,
            TextAttribute.UNDERLINE_LOW_ONE_PIXEL
        );
        send(client, new AttributedString(text, underlined), text.length());
    }

    private static void send(Component client, AttributedString text, int length) {
        TextHitInfo end = text == null ? null : TextHitInfo.leading(length);
        int id = InputMethodEvent.INPUT_METHOD_TEXT_CHANGED;
        client.dispatchEvent(new InputMethodEvent(client, id, text == null ? null : text.getIterator(), 0, end, null));
    }

    /** The component that has the focus, if it can show text that is being composed. */
    private static Component client() {
        Component owner = KeyboardFocusManager.getCurrentKeyboardFocusManager().getFocusOwner();
        if (Heavyweight.of(owner) instanceof TextWidget<?, ?> widget) owner = widget.swing();
        return owner != null && owner.getInputMethodRequests() != null ? owner : null;
    }

    static void reset() {
        EventQueue.invokeLater(() -> caret = null);
        followCaret();
    }

    /** Tells the display where to offer candidates, and whether a touch screen should show its keyboard. */
    static void followCaret() {
        if (IS_CARET_DUE.getAndSet(true)) return;
        EventQueue.invokeLater(() -> {
            IS_CARET_DUE.set(false);
            Component client = client();
            InputMethodRequests requests = client != null && client.isShowing()
                ? client.getInputMethodRequests()
                : null;
            Rectangle now = requests == null ? null : requests.getTextLocation(TextHitInfo.leading(0));
            if (now == null ? caret == null : now.equals(caret)) return;
            caret = now;
            Message message = new Message("caret").with("isInText", now != null);
            if (now == null) now = new Rectangle();
            message.with("x", now.x).with("y", now.y).with("height", now.height).send();
        });
    }
}
