package mazegrade.host;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URL;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.HashMap;
import java.util.Map;

/** Loads the student's classes anew, so that each game begins with new static fields. */
final class GameLoader extends ClassLoader {
    static final String NAME = "submission";
    private static final Map<String, byte[]> READ = new HashMap<>();

    private final File classes;
    /** Programs look for their data beside their classes, so these seem to come from the working folder. */
    private final ProtectionDomain origin;

    GameLoader(File classes) throws MalformedURLException {
        super(NAME, GameLoader.class.getClassLoader());
        this.classes = classes;
        URL folder = new File("").getAbsoluteFile().toURI().toURL();
        origin = new ProtectionDomain(new CodeSource(folder, (CodeSigner[]) null), null);
    }

    /** Looks among the student's classes first, which spares the parent a failed search for each. */
    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
            return loaded;
        }
        byte[] bytes = name.startsWith("java.") ? null : read(name);
        return bytes == null ? getParent().loadClass(name) : defineClass(name, bytes, 0, bytes.length, origin);
    }

    private byte[] read(String name) throws ClassNotFoundException {
        if (!READ.containsKey(name)) {
            File file = new File(classes, name.replace('.', '/') + ".class");
            try (InputStream content = file.isFile() ? new FileInputStream(file) : null) {
                READ.put(name, content == null ? null : content.readAllBytes());
            } catch (IOException unreadable) {
                throw new ClassNotFoundException(name, unreadable);
            }
        }
        return READ.get(name);
    }

    /** The parent has searched the working folder. Files from beside a class lie there without its package. */
    @Override
    protected URL findResource(String name) {
        return getParent().getResource(name.substring(name.lastIndexOf('/') + 1));
    }
}
