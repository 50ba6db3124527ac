package mazegrade.host;

import java.awt.Color;
import java.awt.Component;
import java.awt.Container;
import java.awt.Dimension;
import java.awt.HeadlessException;
import java.awt.LayoutManager;
import java.awt.event.KeyListener;
import java.awt.event.WindowListener;

/**
 * Stands in for JFrame and its kind, which cannot even be made without a display. A window that is never
 * shown changes nothing in a console game. The call of a method that is missing here goes to review.
 */
public class Window {
    private String title = "";
    private Container content;

    public Window() {}

    public Window(String title) {
        this.title = title;
    }

    public void setVisible(boolean isVisible) {
        if (isVisible) {
            throw new HeadlessException();
        }
    }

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
        if (content == null) {
            content = new Container();
        }
        return content;
    }

    public void setContentPane(Container content) {
        this.content = content;
    }

    public Component add(Component component) {
        return component;
    }

    public void add(Component component, Object constraints) {}

    public void addKeyListener(KeyListener listener) {}

    public void addWindowListener(WindowListener listener) {}

    public void dispose() {}

    public void pack() {}

    public void repaint() {}

    public void setBackground(Color color) {}

    public void setBounds(int x, int y, int width, int height) {}

    public void setDefaultCloseOperation(int operation) {}

    public void setFocusable(boolean isFocusable) {}

    public void setLayout(LayoutManager layout) {}

    public void setLocation(int x, int y) {}

    public void setLocationRelativeTo(Component other) {}

    public void setPreferredSize(Dimension size) {}

    public void setResizable(boolean isResizable) {}

    public void setSize(int width, int height) {}

    public void setSize(Dimension size) {}
}
