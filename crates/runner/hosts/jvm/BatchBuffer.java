package judge.jvm;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;

/** The host's side of the batch protocol, which {@code src/warm/batch.rs} defines. */
final class BatchBuffer {
    static final int SCRATCH_USED = 1, RESTART = 2, DEMOTE = 4, RUN_COLD = 8;
    static final int MAX_OUTPUT = 4 << 20;

    private static final int BUFFER_DESCRIPTOR = 3, SOCKET_DESCRIPTOR = 4;
    private static final int CASES = 0, BUDGET = 8, DONE = 16, RESULTS_END = 24;
    private static final int REQUESTS = 4096, RESULTS = 8 << 20, BUFFER_SIZE = 16 << 20;
    private static final int BATCH_OUTPUT = 1 << 20, ABSENT = -1;

    private final RandomAccessFile file = Descriptors.adopt(BUFFER_DESCRIPTOR);
    private final RandomAccessFile socket = Descriptors.adopt(SOCKET_DESCRIPTOR);
    private final ByteBuffer requests, records;
    private long casesLeft, deadline;

    /** The current case. */
    byte[] input;
    String[] arguments;
    private String[] collected;

    BatchBuffer() throws IOException, ReflectiveOperationException {
        requests = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, BUFFER_SIZE);
        requests.order(ByteOrder.nativeOrder());
        records = requests.duplicate().order(ByteOrder.nativeOrder());
    }

    /** Ends a batch, and the host too if the flags say so. */
    void reply(int flags) throws IOException {
        socket.write(flags);
        if ((flags & (RESTART | DEMOTE)) != 0) java.lang.Runtime.getRuntime().halt(0);
    }

    /** False when the judge has closed the socket. */
    boolean awaitBatch() throws IOException {
        if (socket.read() < 0) return false;
        casesLeft = requests.getLong(CASES);
        deadline = System.nanoTime() + requests.getLong(BUDGET);
        requests.position(REQUESTS);
        records.position(RESULTS);
        return true;
    }

    boolean hasMore() {
        return casesLeft > 0
                && records.position() < RESULTS + BATCH_OUTPUT
                && System.nanoTime() - deadline < 0;
    }

    /** Takes the next case, and writes its files. */
    void takeCase() throws IOException {
        casesLeft--;
        int argumentCount = requests.getInt(), files = requests.getInt();
        int collectedCount = requests.getInt();
        input = takeField();
        arguments = takeStrings(argumentCount);
        for (int i = 0; i < files; i++) {
            try (FileOutputStream written = new FileOutputStream(takeStrings(1)[0])) {
                written.write(takeField());
            }
        }
        collected = takeStrings(collectedCount);
    }

    private byte[] takeField() {
        byte[] field = new byte[requests.getInt()];
        requests.get(field).get();
        return field;
    }

    private String[] takeStrings(int count) {
        String[] strings = new String[count];
        for (int i = 0; i < count; i++) strings[i] = new String(takeField(), StandardCharsets.UTF_8);
        return strings;
    }

    /** Records the current case and takes away the files it wrote. False if they are too large. */
    boolean record(int status, long nanoseconds, long errorLength, byte[] output)
            throws IOException {
        records.putInt(status).putInt((int) Math.min(nanoseconds / 1000, Integer.MAX_VALUE));
        records.putInt(0).putInt((int) errorLength).putInt(output.length).put(output);
        for (String name : collected) {
            File written = new File(name);
            if (!written.isFile()) {
                records.putInt(ABSENT);
                continue;
            }
            if (written.length() > records.remaining() - REQUESTS) return false;
            try (FileInputStream stream = new FileInputStream(written)) {
                byte[] content = stream.readAllBytes();
                records.putInt(content.length).put(content);
            }
            if (!written.delete()) return false;
        }
        records.putLong(RESULTS_END, records.position());
        records.putLong(DONE, records.getLong(DONE) + 1);
        return true;
    }
}
