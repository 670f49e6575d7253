package tazza.awt;

import java.awt.Component;
import java.awt.dnd.DnDConstants;
import java.awt.dnd.DragGestureListener;
import java.awt.dnd.DragSource;
import java.awt.dnd.MouseDragGestureRecognizer;
import java.awt.event.MouseEvent;

/** A drag starts when the pointer has moved far enough with a button down. */
@SuppressWarnings("serial")
final class DragGesture extends MouseDragGestureRecognizer {
    DragGesture(DragSource source, Component component, int actions, DragGestureListener listener) {
        super(source, component, actions, listener);
    }

    @Override
    public void mousePressed(MouseEvent event) {
        events.clear();
        if (event.getButton() != MouseEvent.BUTTON3) appendEvent(event);
    }

    @Override
    public void mouseReleased(MouseEvent event) {
        events.clear();
    }

    @Override
    public void mouseDragged(MouseEvent event) {
        int action = Drag.actionOf(event.getModifiersEx(), getSourceActions());
        if (events.isEmpty() || action == DnDConstants.ACTION_NONE) return;
        MouseEvent press = (MouseEvent) events.get(0);
        if (press.getPoint().distance(event.getPoint()) > DragSource.getDragThreshold()) {
            fireDragGestureRecognized(action, press.getPoint());
        } else {
            appendEvent(event);
        }
    }
}
