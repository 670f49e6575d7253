package tazza.awt;

import java.awt.Cursor;
import java.awt.EventQueue;
import java.awt.Image;
import java.awt.Point;
import java.awt.dnd.DnDConstants;
import java.awt.dnd.DragSourceContext;
import java.awt.dnd.DragSourceDragEvent;
import java.awt.dnd.DragSourceDropEvent;
import java.awt.dnd.DragSourceEvent;
import java.awt.dnd.peer.DragSourceContextPeer;
import sun.awt.dnd.SunDragSourceContextPeer;

/** The source's side of drag and drop. It takes the pointer, and follows it on the event dispatch thread. */
final class Drag implements DragSourceContextPeer {
    static volatile Drag current;

    private DragSourceContext source;
    private Drop drop;
    private Cursor cursor;
    private int action;
    private boolean isAccepted;
    private boolean hasEnded;

    /** What the user asks for with the keys that are down. */
    static int actionOf(int modifiers, int allowed) {
        return SunDragSourceContextPeer.convertModifiersToDropAction(modifiers, allowed);
    }

    @Override
    public void startDrag(DragSourceContext context, Cursor first, Image image, Point offset) {
        source = context;
        drop = new Drop(context.getTransferable(), context.getSourceActions());
        action = context.getTrigger().getDragAction();
        current = this;
        setCursor(first);
        // A quick hand has let go by now.
        int modifiers = context.getTrigger().getTriggerEvent().getModifiersEx();
        follow(Pointer.position(), modifiers, Pointer.buttons() == 0);
    }

    void follow(Point point, int modifiers, boolean isReleased) {
        if (isReleased) current = null;
        EventQueue.invokeLater(() -> {
            if (hasEnded) return;
            try {
                move(point, modifiers);
            } finally {
                if (isReleased) end(point, true);
            }
        });
    }

    void cancel() {
        current = null;
        EventQueue.invokeLater(() -> end(Pointer.position(), false));
    }

    private void move(Point point, int modifiers) {
        int before = action;
        boolean wasAccepted = isAccepted;
        action = actionOf(modifiers, source.getSourceActions());
        int accepted = drop.moveTo(point, action);
        isAccepted = accepted != DnDConstants.ACTION_NONE;
        DragSourceDragEvent event = new DragSourceDragEvent(source, action, accepted, modifiers, point.x, point.y);
        source.dragMouseMoved(event);
        if (action != before) source.dropActionChanged(event);
        if (isAccepted && wasAccepted) source.dragOver(event);
        else if (isAccepted) source.dragEnter(event);
        else if (wasAccepted) source.dragExit(new DragSourceEvent(source, point.x, point.y));
    }

    private void end(Point point, boolean isDropped) {
        if (hasEnded) return;
        hasEnded = true;
        int done = DnDConstants.ACTION_NONE;
        try {
            if (isDropped) done = drop.finish();
            else drop.exit();
        } finally {
            SunDragSourceContextPeer.setDragDropInProgress(false);
            Cursors.INSTANCE.update();
            source.dragDropEnd(
                new DragSourceDropEvent(source, done, done != DnDConstants.ACTION_NONE, point.x, point.y)
            );
        }
    }

    @Override
    public Cursor getCursor() {
        return cursor;
    }

    @Override
    public void setCursor(Cursor wanted) {
        cursor = wanted;
        if (current == this) Cursors.INSTANCE.show(wanted);
    }

    @Override
    public void transferablesFlavorsChanged() {}
}
