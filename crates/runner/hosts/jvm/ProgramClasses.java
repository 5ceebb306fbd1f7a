package judge.jvm;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A program's classes, read once and defined anew for each case, so that no static field lasts. */
final class ProgramClasses {
    /** Libraries that keep no state of a program's, beyond what {@link JvmSettings} restores. */
    private static final String[] KNOWN = {
        "java/lang/", "java/util/", "java/io/", "java/nio/", "java/math/", "java/text/",
        "java/time/", "java/awt/Point", "java/awt/geom/", "java/security/SecureRandom",
        "java/security/MessageDigest", "kotlin/", "["
    };
    /** The exceptions among them. */
    private static final String[] STATEFUL = {
        "java/lang/management/", "java/lang/Process", "java/lang/ClassLoader", "java/lang/Module",
        "java/lang/ref/Cleaner", "java/lang/foreign/", "java/util/logging/", "java/util/prefs/",
        "java/io/Console", "java/lang/System.console", "java/lang/System.load",
        "java/lang/System.setSecurityManager", "java/lang/System.inheritedChannel",
        "java/io/File.deleteOnExit", "java/lang/Runtime.exec", "java/lang/Runtime.load",
        "java/lang/Runtime.runFinalization", "java/lang/Class.getResource",
        "java/lang/reflect/Field.setAccessible", "java/lang/Thread.ofVirtual",
        "java/lang/Thread.startVirtualThread", "java/util/concurrent/Executors.newVirtual"
    };

    private final String mainClass;
    private final Map<String, byte[]> own = new HashMap<>();
    private final Map<String, Class<?>> shared = new ConcurrentHashMap<>();
    private final Set<String> classes = new HashSet<>(), methods = new HashSet<>();

    ProgramClasses(File folder, String mainClass) throws IOException {
        this.mainClass = mainClass;
        read(folder, "");
    }

    private void read(File folder, String prefix) throws IOException {
        for (File entry : folder.listFiles()) {
            String name = prefix + entry.getName();
            if (entry.isDirectory()) read(entry, name + ".");
            if (!name.endsWith(".class")) continue;
            try (FileInputStream stream = new FileInputStream(entry)) {
                ClassFile file = new ClassFile(stream.readAllBytes());
                own.put(name.substring(0, name.length() - ".class".length()), file.bytes);
                classes.addAll(file.classes);
                methods.addAll(file.methods);
            }
        }
    }

    /** Whether it names a class or a method that starts with one of the prefixes. */
    boolean uses(String... prefixes) {
        for (String name : classes) if (startsWithAny(name, prefixes)) return true;
        for (String name : methods) if (startsWithAny(name, prefixes)) return true;
        return false;
    }

    private static boolean startsWithAny(String name, String[] prefixes) {
        for (String prefix : prefixes) if (name.startsWith(prefix)) return true;
        return false;
    }

    boolean canReset() {
        for (String name : classes) {
            byte[] raw = name.replace('/', '.').getBytes(StandardCharsets.ISO_8859_1);
            String decoded = new String(raw, StandardCharsets.UTF_8);
            if (!startsWithAny(name, KNOWN) && !own.containsKey(decoded)) return false;
        }
        return own.containsKey(mainClass) && !uses(STATEFUL);
    }

    /** Runs {@code main} in new classes, as the launcher would. */
    void run(String[] arguments) throws ReflectiveOperationException {
        ClassLoader loader = new Loader();
        Thread.currentThread().setContextClassLoader(loader);
        Class<?> main = loader.loadClass(mainClass);
        Method method = findMain(main, String[].class);
        if (method == null) method = findMain(main);
        if (method == null) throw new NoSuchMethodException("main");
        method.setAccessible(true);
        Object instance = null;
        if (Modifier.isStatic(method.getModifiers())) {
            if (method.getDeclaringClass() != main) Class.forName(mainClass, true, loader);
        } else {
            Constructor<?> constructor = main.getDeclaredConstructor();
            constructor.setAccessible(true);
            instance = constructor.newInstance();
        }
        method.invoke(instance, method.getParameterCount() == 0 ? null : new Object[] {arguments});
    }

    /** Before release 25 the launcher takes only a public static method with parameters. */
    private static Method findMain(Class<?> main, Class<?>... parameters) {
        for (Class<?> owner = main; owner != null; owner = owner.getSuperclass()) {
            try {
                Method method = owner.getDeclaredMethod("main", parameters);
                int modifiers = method.getModifiers();
                boolean classic = Modifier.isPublic(modifiers) && Modifier.isStatic(modifiers);
                if (classic && parameters.length == 1) return method;
                boolean flexible = java.lang.Runtime.version().feature() >= 25;
                return flexible && !Modifier.isPrivate(modifiers) ? method : null;
            } catch (NoSuchMethodException inherited) {
                continue;
            }
        }
        return null;
    }

    private final class Loader extends ClassLoader {
        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> found = shared.get(name);
            if (found != null) return found;
            byte[] bytes = own.get(name);
            if (bytes == null) {
                found = getParent().loadClass(name);
                shared.put(name, found);
                return found;
            }
            synchronized (this) {
                found = findLoadedClass(name);
                return found != null ? found : defineClass(name, bytes, 0, bytes.length);
            }
        }
    }
}
