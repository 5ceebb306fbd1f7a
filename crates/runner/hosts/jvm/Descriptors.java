package judge.jvm;

import java.io.Closeable;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.reflect.Field;

/** File descriptors by number, which Java has no public way to handle. */
final class Descriptors {
    private static final Field NUMBER = field(FileDescriptor.class, "fd");
    private static final Field CLOSED = field(FileDescriptor.class, "closed");
    private static final Field FIRST_USER = field(FileDescriptor.class, "parent");
    private static final Field OTHER_USERS = field(FileDescriptor.class, "otherParents");

    private Descriptors() {}

    /** Null if this release has no such field. */
    static Field field(Class<?> owner, String name) {
        try {
            Field field = owner.getDeclaredField(name);
            field.setAccessible(true);
            return field;
        } catch (NoSuchFieldException absent) {
            return null;
        }
    }

    /** An inherited descriptor as a file, which must stay reachable for good. */
    static RandomAccessFile adopt(int number) throws IOException, ReflectiveOperationException {
        RandomAccessFile file = new RandomAccessFile("/dev/null", "rw");
        NUMBER.setInt(file.getFD(), number);
        return file;
    }

    /** The number that the next opened file would get. */
    static int lowestFree() throws IOException, ReflectiveOperationException {
        try (FileInputStream probe = new FileInputStream("/dev/null")) {
            return NUMBER.getInt(probe.getFD());
        }
    }

    /**
     * One of {@code FileDescriptor.in}, {@code out} and {@code err}. Closing a stream first closes
     * every user of its descriptor, and this one then hides the number: the program finds its
     * stream closed, and the real descriptor lives on for the next case.
     */
    static final class Standard implements Closeable {
        private final FileDescriptor descriptor;
        private final int number;

        Standard(FileDescriptor descriptor, int number) {
            this.descriptor = descriptor;
            this.number = number;
        }

        FileDescriptor reopen() throws ReflectiveOperationException {
            NUMBER.setInt(descriptor, number);
            CLOSED.setBoolean(descriptor, false);
            FIRST_USER.set(descriptor, this);
            OTHER_USERS.set(descriptor, null);
            return descriptor;
        }

        @Override
        public void close() {
            try {
                NUMBER.setInt(descriptor, -1);
            } catch (IllegalAccessException impossible) {
                throw new AssertionError(impossible);
            }
        }
    }
}
