import java.awt.*;
import java.awt.event.*;
import java.awt.geom.Ellipse2D;
import java.util.ArrayList;
import java.util.List;
import javax.swing.*;

public class Bounce extends JPanel {
    private static final double GRAVITY = 900;

    private static class Ball {
        final Color color = Color.getHSBColor((float) Math.random(), 0.6f, 1);
        final double radius = 10 + Math.random() * 16;
        double x, y, dx = Math.random() * 400 - 200, dy;

        Ball(double x, double y) {
            this.x = x;
            this.y = y;
        }

        void move(double seconds, int width, int height) {
            x += dx * seconds;
            y += dy * seconds + GRAVITY * seconds * seconds / 2;
            dy += GRAVITY * seconds;
            if (x < radius) dx = Math.abs(dx);
            if (x > width - radius) dx = -Math.abs(dx);
            if (y > height - radius) dy = -Math.abs(dy);
        }
    }

    private final List<Ball> balls = new ArrayList<>();
    private long last = System.nanoTime();

    Bounce() {
        setPreferredSize(new Dimension(520, 360));
        setBackground(new Color(0x1c2330));
        for (int i = 0; i < 8; i++) balls.add(new Ball(50 + 60 * i, 40 + 20 * i));
        addMouseListener(new MouseAdapter() {
            @Override
            public void mousePressed(MouseEvent event) {
                balls.add(new Ball(event.getX(), event.getY()));
            }
        });
        new Timer(16, event -> step()).start();
    }

    private void step() {
        long now = System.nanoTime();
        double seconds = Math.min((now - last) / 1e9, 0.05);
        last = now;
        for (Ball ball : balls) ball.move(seconds, getWidth(), getHeight());
        repaint();
    }

    @Override
    protected void paintComponent(Graphics graphics) {
        super.paintComponent(graphics);
        Graphics2D g = (Graphics2D) graphics;
        g.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        for (Ball ball : balls) {
            g.setColor(ball.color);
            g.fill(new Ellipse2D.Double(ball.x - ball.radius, ball.y - ball.radius, 2 * ball.radius, 2 * ball.radius));
        }
        g.setColor(Color.WHITE);
        g.drawString(balls.size() + " balls. Click to add one.", 12, 22);
    }

    public static void main(String[] args) {
        SwingUtilities.invokeLater(() -> {
            JFrame frame = new JFrame("Bounce");
            frame.add(new Bounce());
            frame.setDefaultCloseOperation(JFrame.EXIT_ON_CLOSE);
            frame.pack();
            frame.setLocationRelativeTo(null);
            frame.setVisible(true);
        });
    }
}
