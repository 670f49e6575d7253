package tazza.awt;

import java.awt.*;
import java.awt.datatransfer.Clipboard;
import java.awt.dnd.DragGestureEvent;
import java.awt.dnd.DragGestureListener;
import java.awt.dnd.DragGestureRecognizer;
import java.awt.dnd.DragSource;
import java.awt.dnd.MouseDragGestureRecognizer;
import java.awt.dnd.peer.DragSourceContextPeer;
import java.awt.event.KeyEvent;
import java.awt.font.TextAttribute;
import java.awt.im.InputMethodHighlight;
import java.awt.im.spi.InputMethodDescriptor;
import java.awt.peer.*;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import sun.awt.LightweightFrame;
import sun.awt.SunToolkit;
import sun.print.PrintJob2D;

/** The toolkit of a VM that has a display. Windows are images, and Swing draws AWT's widgets. */
public final class DisplayToolkit extends SunToolkit {
    /** As CSS defines it. */
    static final int DOTS_PER_INCH = 96;
    /** Browsers ignore larger cursors. */
    private static final int LARGEST_CURSOR = 128;

    private DisplayToolkit() {}

    public static Toolkit create() {
        return new DisplayToolkit();
    }

    /** AWT keeps the VM alive while any peer is registered. */
    private static <P extends Heavyweight<?>> P opened(P peer) {
        peer.open();
        targetCreatedPeer(peer.target, peer);
        return peer;
    }

    private static MenuEntry menuEntry(MenuComponent target) {
        MenuEntry peer = new MenuEntry(target);
        targetCreatedPeer(target, peer);
        return peer;
    }

    static void disposed(Object target, Object peer) {
        targetDisposedPeer(target, peer);
    }

    @Override
    public WindowPeer createWindow(Window target) {
        return opened(new TopLevel(target));
    }

    @Override
    public FramePeer createFrame(Frame target) {
        return opened(new TopLevel(target));
    }

    @Override
    public DialogPeer createDialog(Dialog target) {
        return opened(new TopLevel(target));
    }

    @Override
    public FileDialogPeer createFileDialog(FileDialog target) {
        return opened(new FileDialogWindow(target));
    }

    @Override
    public CanvasPeer createCanvas(Canvas target) {
        return opened(new Heavyweight<>(target));
    }

    @Override
    public PanelPeer createPanel(Panel target) {
        return target instanceof Stage stage ? stage.peer : opened(new Heavyweight<>(target));
    }

    @Override
    public ButtonPeer createButton(Button target) {
        return opened(new ButtonWidget(target));
    }

    @Override
    public LabelPeer createLabel(Label target) {
        return opened(new LabelWidget(target));
    }

    @Override
    public CheckboxPeer createCheckbox(Checkbox target) {
        return opened(new CheckboxWidget(target));
    }

    @Override
    public ChoicePeer createChoice(Choice target) {
        return opened(new ChoiceWidget(target));
    }

    @Override
    public ListPeer createList(List target) {
        return opened(new ListWidget(target));
    }

    @Override
    public ScrollbarPeer createScrollbar(Scrollbar target) {
        return opened(new ScrollbarWidget(target));
    }

    @Override
    public ScrollPanePeer createScrollPane(ScrollPane target) {
        return opened(new ScrollPaneWidget(target));
    }

    @Override
    public TextFieldPeer createTextField(TextField target) {
        return opened(new TextFieldWidget(target));
    }

    @Override
    public TextAreaPeer createTextArea(TextArea target) {
        return opened(new TextAreaWidget(target));
    }

    @Override
    public MenuBarPeer createMenuBar(MenuBar target) {
        return menuEntry(target);
    }

    @Override
    public MenuPeer createMenu(Menu target) {
        return menuEntry(target);
    }

    @Override
    public PopupMenuPeer createPopupMenu(PopupMenu target) {
        return menuEntry(target);
    }

    @Override
    public MenuItemPeer createMenuItem(MenuItem target) {
        return menuEntry(target);
    }

    @Override
    public CheckboxMenuItemPeer createCheckboxMenuItem(CheckboxMenuItem target) {
        return menuEntry(target);
    }

    @Override
    public FramePeer createLightweightFrame(LightweightFrame target) {
        throw new UnsupportedOperationException("Swing cannot be embedded in another toolkit here");
    }

    @Override
    public TrayIconPeer createTrayIcon(TrayIcon target) {
        throw new UnsupportedOperationException("There is no system tray");
    }

    /** AWT makes one even to ask whether there is a tray. */
    @Override
    public SystemTrayPeer createSystemTray(SystemTray target) {
        return Dimension::new;
    }

    @Override
    public RobotPeer createRobot(GraphicsDevice screen) {
        return new DisplayRobot();
    }

    @Override
    public MouseInfoPeer getMouseInfoPeer() {
        return new Pointer();
    }

    @Override
    public KeyboardFocusManagerPeer getKeyboardFocusManagerPeer() {
        return Focus.INSTANCE;
    }

    @Override
    public Clipboard getSystemClipboard() {
        return SystemClipboard.INSTANCE;
    }

    @Override
    public DragSourceContextPeer createDragSourceContextPeer(DragGestureEvent gesture) {
        return new Drag();
    }

    @Override
    public <T extends DragGestureRecognizer> T createDragGestureRecognizer(
        Class<T> kind,
        DragSource source,
        Component component,
        int actions,
        DragGestureListener listener
    ) {
        return kind == MouseDragGestureRecognizer.class
            ? kind.cast(new DragGesture(source, component, actions, listener))
            : null;
    }

    @Override
    public Cursor createCustomCursor(Image image, Point hotSpot, String name) {
        return new Cursors.Drawn(image, hotSpot, name);
    }

    @Override
    public Dimension getBestCursorSize(int width, int height) {
        return new Dimension(
            Math.max(1, Math.min(width, LARGEST_CURSOR)),
            Math.max(1, Math.min(height, LARGEST_CURSOR))
        );
    }

    @Override
    public int getMaximumCursorColors() {
        return 1 << 24;
    }

    @Override
    public PrintJob getPrintJob(Frame frame, String title, Properties properties) {
        return getPrintJob(frame, title, null, null);
    }

    @Override
    public PrintJob getPrintJob(Frame frame, String title, JobAttributes job, PageAttributes page) {
        PrintJob2D printJob = new PrintJob2D(frame, title, job, page);
        return printJob.printDialog() ? printJob : null;
    }

    @Override
    protected void initializeDesktopProperties() {
        desktopProperties.put("awt.multiClickInterval", Pointer.DOUBLE_CLICK_TIME);
        desktopProperties.put("awt.mouse.numButtons", getNumberOfButtons());
        desktopProperties.put("DnD.Autoscroll.initialDelay", 50);
        desktopProperties.put("DnD.Autoscroll.interval", 50);
        desktopProperties.put("DnD.Autoscroll.cursorHysteresis", 5);
        desktopProperties.put("DnD.gestureMotionThreshold", 5);
        desktopProperties.put("Shell.shellFolderManager", "sun.awt.shell.ShellFolderManager");
    }

    @Override
    protected Object lazilyLoadDesktopProperty(String name) {
        return switch (name) {
            case DESKTOPFONTHINTS -> getDesktopFontHints();
            case "DnD.Cursor.CopyDrop" -> new Cursors.Named("copy");
            case "DnD.Cursor.MoveDrop" -> new Cursors.Named("grabbing");
            case "DnD.Cursor.LinkDrop" -> new Cursors.Named("alias");
            case "DnD.Cursor.CopyNoDrop", "DnD.Cursor.MoveNoDrop", "DnD.Cursor.LinkNoDrop" -> new Cursors.Named(
                "no-drop"
            );
            default -> null;
        };
    }

    @Override
    protected RenderingHints getDesktopAAHints() {
        return new RenderingHints(RenderingHints.KEY_TEXT_ANTIALIASING, RenderingHints.VALUE_TEXT_ANTIALIAS_ON);
    }

    @Override
    public Map<TextAttribute, ?> mapInputMethodHighlight(InputMethodHighlight highlight) {
        return Map.of(TextAttribute.INPUT_METHOD_UNDERLINE, TextAttribute.UNDERLINE_LOW_ONE_PIXEL);
    }

    @Override
    public InputMethodDescriptor getInputMethodAdapterDescriptor() {
        return null;
    }

    @Override
    public boolean getLockingKeyState(int keyCode) {
        return switch (keyCode) {
            case KeyEvent.VK_CAPS_LOCK,
                KeyEvent.VK_NUM_LOCK,
                KeyEvent.VK_SCROLL_LOCK,
                KeyEvent.VK_KANA_LOCK -> Keyboard.isLocked(keyCode);
            default -> super.getLockingKeyState(keyCode);
        };
    }

    @Override
    public void grab(Window window) {
        WindowManager.grab((TopLevel) Heavyweight.of(window));
    }

    @Override
    public void ungrab(Window window) {
        WindowManager.ungrab((TopLevel) Heavyweight.of(window));
    }

    @Override
    public Insets getScreenInsets(GraphicsConfiguration configuration) {
        Objects.requireNonNull(configuration);
        return new Insets(0, 0, 0, 0);
    }

    @Override
    public int getScreenResolution() {
        return DOTS_PER_INCH;
    }

    @Override
    public boolean isFrameStateSupported(int state) {
        return (state & ~Frame.ICONIFIED) == Frame.NORMAL || (state & ~Frame.ICONIFIED) == Frame.MAXIMIZED_BOTH;
    }

    @Override
    public boolean isModalityTypeSupported(Dialog.ModalityType type) {
        return true;
    }

    @Override
    public boolean isModalExclusionTypeSupported(Dialog.ModalExclusionType type) {
        return true;
    }

    @Override
    public boolean isDynamicLayoutActive() {
        return true;
    }

    @Override
    public boolean isWindowOpacitySupported() {
        return true;
    }

    @Override
    public boolean isWindowShapingSupported() {
        return true;
    }

    @Override
    public boolean isWindowTranslucencySupported() {
        return true;
    }

    @Override
    public boolean isTranslucencyCapable(GraphicsConfiguration configuration) {
        return true;
    }

    @Override
    public boolean needUpdateWindow() {
        return true;
    }

    @Override
    public boolean areExtraMouseButtonsEnabled() {
        return false;
    }

    @Override
    public boolean isTraySupported() {
        return false;
    }

    @Override
    public boolean isDesktopSupported() {
        return false;
    }

    @Override
    public boolean isTaskbarSupported() {
        return false;
    }

    @Override
    protected boolean syncNativeQueue(long timeout) {
        return false;
    }

    /** What is drawn reaches the display by itself. */
    @Override
    public void sync() {}

    @Override
    public void beep() {}
}
