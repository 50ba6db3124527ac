package mazegrade.host;

import java.awt.Component;
import java.awt.Container;
import java.awt.HeadlessException;
import java.awt.Image;
import java.awt.event.WindowFocusListener;
import java.awt.event.WindowListener;
import java.awt.event.WindowStateListener;
import javax.swing.JMenuBar;
import javax.swing.JRootPane;

/**
 * Stands in for JFrame and its kind, which cannot even be made without a display. A window that is never shown
 * changes nothing in a console game, so this is a plain container. The call of a method that it lacks goes to review.
 */
@SuppressWarnings("serial")
public class Window extends Container {
    protected JRootPane rootPane = new JRootPane();
    private String title;
    private Container content = this;

    public Window() {
        this("");
    }

    public Window(String title) {
        this.title = title;
    }

    @Override
    public void setVisible(boolean isVisible) {
        if (isVisible) {
            throw new HeadlessException();
        }
    }

    @Override
    @SuppressWarnings("deprecation")
    public void show() {
        throw new HeadlessException();
    }

    @Override
    public boolean isVisible() {
        return false;
    }

    public String getTitle() {
        return title;
    }

    public void setTitle(String title) {
        this.title = title;
    }

    public Container getContentPane() {
        return content;
    }

    public void setContentPane(Container content) {
        this.content = content;
    }

    public JRootPane getRootPane() {
        return rootPane;
    }

    public Component getGlassPane() {
        return rootPane.getGlassPane();
    }

    public JMenuBar getJMenuBar() {
        return rootPane.getJMenuBar();
    }

    public void setJMenuBar(JMenuBar bar) {
        rootPane.setJMenuBar(bar);
    }

    public static void setDefaultLookAndFeelDecorated(boolean isDecorated) {}

    public void addWindowFocusListener(WindowFocusListener listener) {}

    public void addWindowListener(WindowListener listener) {}

    public void addWindowStateListener(WindowStateListener listener) {}

    public void dispose() {}

    public void pack() {}

    public void setAlwaysOnTop(boolean isOnTop) {}

    public void setDefaultCloseOperation(int operation) {}

    public void setExtendedState(int state) {}

    public void setIconImage(Image image) {}

    public void setLocationByPlatform(boolean isByPlatform) {}

    public void setLocationRelativeTo(Component other) {}

    public void setResizable(boolean isResizable) {}

    public void setState(int state) {}

    public void setUndecorated(boolean isUndecorated) {}

    public void toFront() {}
}
