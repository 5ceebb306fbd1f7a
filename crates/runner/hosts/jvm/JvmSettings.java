package judge.jvm;

import java.lang.reflect.Field;
import java.util.Locale;
import java.util.Properties;
import java.util.TimeZone;

/** The JVM-wide settings that a program may change, as they were at the start. */
final class JvmSettings {
    private final Locale locale = Locale.getDefault();
    private final Locale display = Locale.getDefault(Locale.Category.DISPLAY);
    private final Locale format = Locale.getDefault(Locale.Category.FORMAT);
    private final boolean changesLocale;
    private final TimeZone zone;
    private final Properties properties;
    /** Where {@code IO.readln} keeps its reader of standard input. */
    private final Field lineReader;

    JvmSettings(ProgramClasses program) throws ReflectiveOperationException {
        changesLocale = program.uses("java/util/Locale.setDefault");
        zone = program.uses("java/util/TimeZone.setDefault") ? TimeZone.getDefault() : null;
        boolean changesProperties =
                program.uses(
                        "java/lang/System.setPropert",
                        "java/lang/System.getProperties",
                        "java/lang/System.clearProperty");
        properties = changesProperties ? (Properties) System.getProperties().clone() : null;
        boolean readsLines = program.uses("java/lang/IO.readln");
        lineReader = readsLines ? Class.forName("java.lang.IO").getDeclaredField("br") : null;
        if (readsLines) lineReader.setAccessible(true);
    }

    void restore() throws ReflectiveOperationException {
        Thread.setDefaultUncaughtExceptionHandler(null);
        if (changesLocale) {
            Locale.setDefault(locale);
            Locale.setDefault(Locale.Category.DISPLAY, display);
            Locale.setDefault(Locale.Category.FORMAT, format);
        }
        if (zone != null) TimeZone.setDefault(zone);
        if (properties != null) System.setProperties((Properties) properties.clone());
        if (lineReader != null) lineReader.set(null, null);
    }
}
