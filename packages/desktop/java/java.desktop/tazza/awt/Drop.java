package tazza.awt;

import static java.awt.dnd.DnDConstants.ACTION_NONE;

import java.awt.Component;
import java.awt.Container;
import java.awt.Point;
import java.awt.datatransfer.DataFlavor;
import java.awt.datatransfer.Transferable;
import java.awt.dnd.DropTarget;
import java.awt.dnd.DropTargetDragEvent;
import java.awt.dnd.DropTargetDropEvent;
import java.awt.dnd.DropTargetEvent;
import java.awt.dnd.peer.DropTargetContextPeer;
import sun.awt.AWTAccessor;

/** The targets' side of drag and drop. It is used on the event dispatch thread. */
final class Drop implements DropTargetContextPeer {
    private final Transferable contents;
    private final int sourceActions;
    private DropTarget target;
    private Point place;
    private int wanted;
    private int accepted;
    private int targetActions;
    private boolean hasSucceeded;

    Drop(Transferable contents, int sourceActions) {
        this.contents = contents;
        this.sourceActions = sourceActions;
    }

    /** Returns the action that the target at this point of the screen accepts. */
    int moveTo(Point point, int action) {
        Heavyweight<?> peer = Pointer.peerAt(point);
        Component window = peer == null ? null : peer.window().target;
        DropTarget found = window == null ? null : targetIn(window, point.x - window.getX(), point.y - window.getY());
        boolean isNew = found != target;
        if (isNew) exit();
        if (found == null) return ACTION_NONE;
        if (isNew) {
            target = found;
            targetActions = found.getDefaultActions();
            AWTAccessor.getDropTargetContextAccessor().setDropTargetContextPeer(found.getDropTargetContext(), this);
        }
        boolean isChanged = action != wanted;
        wanted = action;
        if (isNew || isChanged) accepted = action;
        Point origin = found.getComponent().getLocationOnScreen();
        place = new Point(point.x - origin.x, point.y - origin.y);
        DropTargetDragEvent event = new DropTargetDragEvent(found.getDropTargetContext(), place, action, sourceActions);
        if (isNew) found.dragEnter(event);
        else if (isChanged) found.dropActionChanged(event);
        found.dragOver(event);
        return accepted;
    }

    /** The innermost active target. A component that has none, such as a glass pane, does not hide one. */
    private static DropTarget targetIn(Component component, int x, int y) {
        if (!component.isShowing() || !component.contains(x, y)) return null;
        for (Component child : component instanceof Container container
            ? container.getComponents()
            : new Component[0]) {
            int childX = x - child.getX();
            int childY = y - child.getY();
            DropTarget found = targetIn(child, childX, childY);
            if (found != null) return found;
            if (child.isShowing() && child.isOpaque() && child.contains(childX, childY)) break;
        }
        DropTarget own = component.getDropTarget();
        return own != null && own.isActive() ? own : null;
    }

    void exit() {
        if (target == null) return;
        try {
            target.dragExit(new DropTargetEvent(target.getDropTargetContext()));
        } finally {
            letGo();
        }
    }

    /** Drops where it last was, and returns the action that was done. */
    int finish() {
        if (target == null || accepted == ACTION_NONE) {
            exit();
            return ACTION_NONE;
        }
        try {
            target.drop(new DropTargetDropEvent(target.getDropTargetContext(), place, wanted, sourceActions, true));
        } finally {
            letGo();
        }
        return hasSucceeded ? accepted : ACTION_NONE;
    }

    private void letGo() {
        AWTAccessor.getDropTargetContextAccessor().reset(target.getDropTargetContext());
        target = null;
    }

    @Override
    public void acceptDrag(int actions) {
        int common = actions & sourceActions;
        accepted = (common & wanted) != 0 ? wanted : Drag.actionOf(0, common);
    }

    @Override
    public void rejectDrag() {
        accepted = ACTION_NONE;
    }

    @Override
    public void acceptDrop(int actions) {
        acceptDrag(actions);
    }

    @Override
    public void rejectDrop() {
        rejectDrag();
    }

    @Override
    public void dropComplete(boolean isSuccess) {
        hasSucceeded = isSuccess;
    }

    @Override
    public int getTargetActions() {
        return targetActions;
    }

    @Override
    public void setTargetActions(int actions) {
        targetActions = actions;
    }

    @Override
    public DropTarget getDropTarget() {
        return target;
    }

    @Override
    public DataFlavor[] getTransferDataFlavors() {
        return contents.getTransferDataFlavors();
    }

    @Override
    public Transferable getTransferable() {
        return contents;
    }

    @Override
    public boolean isTransferableJVMLocal() {
        return true;
    }
}
