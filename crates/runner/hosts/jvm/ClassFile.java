package judge.jvm;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.Set;

/**
 * A compiled class, with its calls of {@code System.exit} and its uses of {@code Runtime} turned to
 * the host's {@link Runtime}. Only the constant pool changes, so no code moves.
 */
final class ClassFile {
    private static final int POOL_COUNT = 8, POOL = 10;
    private static final int TEXT = 1, LONG = 5, DOUBLE = 6, CLASS = 7, METHOD = 10, INTERFACE = 11;
    /** The size of each kind of constant, after its tag. */
    private static final int[] SIZES = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
    /** Of equal length, so that one can be written over the other. */
    private static final String REAL = "java/lang/Runtime", STAND_IN = "judge/jvm/Runtime";

    /** The classes that it names, and the methods, as {@code java/lang/Math.abs(I)I}. */
    final Set<String> classes = new HashSet<>(), methods = new HashSet<>();
    final byte[] bytes;

    private final ByteBuffer file;
    private final int[] offsets;

    ClassFile(byte[] original) {
        file = ByteBuffer.wrap(original);
        offsets = new int[file.getChar(POOL_COUNT)];
        int end = POOL;
        for (int i = 1; i < offsets.length; i++) {
            int tag = original[end];
            offsets[i] = end + 1;
            end += 1 + SIZES[tag] + (tag == TEXT ? file.getChar(end + 1) : 0);
            if (tag == LONG || tag == DOUBLE) i++;
        }
        int standIn = offsets.length + 1;
        for (int at : offsets) {
            if (tagAt(at) == CLASS) classes.add(text(file.getChar(at)));
            if (tagAt(at) != METHOD && tagAt(at) != INTERFACE) continue;
            String owner = text(file.getChar(offsets[file.getChar(at)]));
            int signature = offsets[file.getChar(at + 2)];
            String name = text(file.getChar(signature)), type = text(file.getChar(signature + 2));
            String method = owner + "." + name + type;
            methods.add(method);
            if (method.equals("java/lang/System.exit(I)V")) file.putChar(at, (char) standIn);
        }
        for (int i = 1; i < offsets.length; i++) {
            if (tagAt(offsets[i]) == TEXT) renameRuntime(i);
        }
        bytes = withClassConstant(original, end, Execution.class.getName().replace('.', '/'));
    }

    private int tagAt(int offset) {
        return offset == 0 ? 0 : file.get(offset - 1);
    }

    private String text(int index) {
        int at = offsets[index];
        return new String(file.array(), at + 2, file.getChar(at), StandardCharsets.ISO_8859_1);
    }

    private void renameRuntime(int index) {
        String old = text(index);
        if (!old.contains(REAL)) return;
        String renamed = old.equals(REAL) ? STAND_IN : old.replace(REAL + ";", STAND_IN + ";");
        byte[] encoded = renamed.getBytes(StandardCharsets.ISO_8859_1);
        System.arraycopy(encoded, 0, file.array(), offsets[index] + 2, encoded.length);
    }

    /** The file with two more constants at the end of its pool: a name, and the class of that name. */
    private byte[] withClassConstant(byte[] original, int poolEnd, String name) {
        ByteBuffer grown = ByteBuffer.allocate(original.length + name.length() + 6);
        grown.put(original, 0, poolEnd).putChar(POOL_COUNT, (char) (offsets.length + 2));
        grown.put((byte) TEXT).putChar((char) name.length());
        grown.put(name.getBytes(StandardCharsets.ISO_8859_1));
        grown.put((byte) CLASS).putChar((char) offsets.length);
        return grown.put(original, poolEnd, original.length - poolEnd).array();
    }
}
