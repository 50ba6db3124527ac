import com.sun.source.util.JavacTask;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.PackageElement;
import javax.lang.model.element.TypeElement;
import javax.tools.ToolProvider;

/**
 * Prints src/language/java/additions.txt: what each release added to the packages that a first course uses.
 *
 * <p>Usage, with the newest JDK: java tests/measure/additions/JavaAdditions.java
 */
public final class JavaAdditions {
    private static final int OLDEST = 11;
    private static final List<String> PACKAGES = List.of(
            "java.io", "java.lang", "java.math", "java.nio.file", "java.text", "java.time", "java.util",
            "java.util.concurrent", "java.util.random", "java.util.regex", "java.util.stream");

    public static void main(String[] arguments) {
        Map<String, Set<String>> known = membersIn(OLDEST);
        for (int release = OLDEST + 1; release <= Runtime.version().feature(); release++) {
            Map<String, Set<String>> members = membersIn(release);
            for (Map.Entry<String, Set<String>> owner : members.entrySet()) {
                // The members of a new class need no entries of their own.
                Set<String> earlier = known.computeIfAbsent(owner.getKey(), name -> new TreeSet<>(
                        PACKAGES.contains(name) ? Set.of() : owner.getValue()));
                Set<String> added = additions(earlier, owner.getValue());
                if (!added.isEmpty()) {
                    System.out.println(release + " " + owner.getKey() + " " + String.join(" ", added));
                }
                earlier.addAll(owner.getValue());
            }
        }
    }

    /** A new overload is given with its parameters, and any other member by its name alone. */
    private static Set<String> additions(Set<String> earlier, Set<String> members) {
        Set<String> earlierNames = earlier.stream().map(JavaAdditions::nameIn).collect(Collectors.toSet());
        return members.stream()
                .filter(member -> !earlier.contains(member))
                .map(member -> earlierNames.contains(nameIn(member)) ? member : nameIn(member))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static String nameIn(String member) {
        return member.split("\\(")[0];
    }

    /** Each package's classes, and each class's members with those that it inherits. */
    private static Map<String, Set<String>> membersIn(int release) {
        List<String> options = List.of("--release", Integer.toString(release));
        JavacTask javac = (JavacTask) ToolProvider.getSystemJavaCompiler().getTask(null, null, null, options, null, null);
        Map<String, Set<String>> members = new TreeMap<>();
        for (String name : PACKAGES) {
            PackageElement found = javac.getElements().getPackageElement(name);
            for (Element type : found == null ? List.<Element>of() : found.getEnclosedElements()) {
                if (isPublic(type)) {
                    String simpleName = type.getSimpleName().toString();
                    members.computeIfAbsent(name, key -> new TreeSet<>()).add(simpleName);
                    members.put(simpleName, javac.getElements().getAllMembers((TypeElement) type).stream()
                            .filter(JavaAdditions::isPublic)
                            .map(member -> signature(javac, member).replace("<init>", simpleName))
                            .collect(Collectors.toSet()));
                }
            }
        }
        return members;
    }

    private static boolean isPublic(Element element) {
        return element.getModifiers().contains(Modifier.PUBLIC);
    }

    private static String signature(JavacTask javac, Element member) {
        if (!(member instanceof ExecutableElement method)) {
            return member.getSimpleName().toString();
        }
        return method.getParameters().stream()
                .map(parameter -> javac.getTypes().erasure(parameter.asType()).toString().replaceAll(".*\\.", ""))
                .collect(Collectors.joining(",", method.getSimpleName() + "(", ")"));
    }
}
