package tazza.awt;

import java.awt.Scrollbar;
import java.awt.event.AdjustmentEvent;
import java.awt.peer.ScrollbarPeer;
import javax.swing.JScrollBar;

final class ScrollbarWidget extends Widget<Scrollbar, JScrollBar> implements ScrollbarPeer {
    ScrollbarWidget(Scrollbar target) {
        super(target);
    }

    @Override
    JScrollBar createSwing() {
        JScrollBar bar = new JScrollBar(
            target.getOrientation(),
            target.getValue(),
            target.getVisibleAmount(),
            target.getMinimum(),
            target.getMaximum()
        );
        bar.setUnitIncrement(target.getUnitIncrement());
        bar.setBlockIncrement(target.getBlockIncrement());
        bar.addAdjustmentListener(event -> {
            if (isByUser()) adjust(event.getValue(), event.getValueIsAdjusting());
        });
        return bar;
    }

    private void adjust(int value, boolean isAdjusting) {
        int step = value - target.getValue();
        boolean wasAdjusting = target.getValueIsAdjusting();
        if (step == 0 && (isAdjusting || !wasAdjusting)) return;
        int type = AdjustmentEvent.TRACK;
        if (!wasAdjusting && Math.abs(step) == target.getUnitIncrement() && !isAdjusting) {
            type = step > 0 ? AdjustmentEvent.UNIT_INCREMENT : AdjustmentEvent.UNIT_DECREMENT;
        } else if (!wasAdjusting && Math.abs(step) == target.getBlockIncrement()) {
            type = step > 0 ? AdjustmentEvent.BLOCK_INCREMENT : AdjustmentEvent.BLOCK_DECREMENT;
        }
        target.setValueIsAdjusting(isAdjusting && type == AdjustmentEvent.TRACK);
        target.setValue(value);
        post(
            new AdjustmentEvent(
                target,
                AdjustmentEvent.ADJUSTMENT_VALUE_CHANGED,
                type,
                value,
                target.getValueIsAdjusting()
            )
        );
    }

    @Override
    public void setValues(int value, int visible, int minimum, int maximum) {
        quietly(() -> swing().setValues(value, visible, minimum, maximum));
    }

    @Override
    public void setLineIncrement(int increment) {
        swing().setUnitIncrement(increment);
    }

    @Override
    public void setPageIncrement(int increment) {
        swing().setBlockIncrement(increment);
    }
}
