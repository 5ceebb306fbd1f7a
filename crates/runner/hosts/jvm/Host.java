package judge.jvm;

import java.io.File;
import java.io.IOException;

/** The warm host of Java and Kotlin programs: {@code Host CLASS-FOLDER MAIN-CLASS}. */
public final class Host implements Runnable {
    /** How long the threads of a program may outlive its exit. */
    private static final long GRACE_MILLISECONDS = 100;
    /** Of the 256 that a program may have. */
    private static final int MANY_DESCRIPTORS = 200;

    private final BatchBuffer batch;
    private final ProgramClasses program;
    private final Streams streams = new Streams();
    private final JvmSettings settings;
    private final boolean usesThreads, opensFiles;
    private int cleanListing = -1;
    /** The case that is not yet recorded. */
    private Execution pending;

    private Host(BatchBuffer batch, ProgramClasses program) throws IOException, ReflectiveOperationException {
        this.batch = batch;
        this.program = program;
        settings = new JvmSettings(program);
        // Such a program can tell one main thread from another; for the rest, one will do.
        usesThreads =
                program.uses(
                        "java/lang/Thread",
                        "java/lang/InheritableThreadLocal",
                        "java/util/concurrent/",
                        "kotlin/concurrent/");
        opensFiles =
                program.uses(
                        "java/io/File",
                        "java/io/RandomAccessFile",
                        "java/io/PrintWriter.<init>(Ljava/lang/String;",
                        "java/io/PrintStream.<init>(Ljava/lang/String;",
                        "java/util/Formatter",
                        "java/nio/file/",
                        "kotlin/io/path/");
    }

    public static void main(String[] arguments) {
        try {
            BatchBuffer batch = new BatchBuffer();
            ProgramClasses program = new ProgramClasses(new File(arguments[0]), arguments[1]);
            if (!program.canReset()) batch.reply(BatchBuffer.DEMOTE);
            new Host(batch, program).serve();
        } catch (IOException | ReflectiveOperationException | RuntimeException | Error failure) {
            // The judge runs the case cold when a host ends without a reply.
            java.lang.Runtime.getRuntime().halt(1);
        }
        java.lang.Runtime.getRuntime().halt(0);
    }

    private void serve() throws IOException, ReflectiveOperationException {
        Thread watchdog = new Thread(Thread.currentThread().getThreadGroup().getParent(), this, "host");
        watchdog.start();
        batch.reply(0);
        while (batch.awaitBatch()) {
            int flags;
            do flags = serveCase();
            while (flags == 0 && batch.hasMore());
            batch.reply(flags);
        }
    }

    private int serveCase() throws IOException, ReflectiveOperationException {
        batch.takeCase();
        if (opensFiles && cleanListing < 0) cleanListing = listingSize();
        streams.open(batch.input);
        Execution execution = new Execution(program, streams, batch.arguments);
        synchronized (this) {
            pending = execution;
        }
        execution.runToEnd(usesThreads);
        int flags = record();
        settings.restore();
        if (opensFiles) {
            if (listingSize() != cleanListing) flags |= BatchBuffer.SCRATCH_USED;
            if (!closeLeakedFiles()) flags |= BatchBuffer.RESTART;
        }
        return flags;
    }

    private synchronized int record() throws IOException {
        Execution execution = pending;
        pending = null;
        long errorLength = streams.error.length, time = execution.endedAt - execution.startedAt;
        boolean recorded =
                !execution.needsColdRun
                        && Math.max(streams.output.length, errorLength) <= BatchBuffer.MAX_OUTPUT
                        && batch.record(execution.status, time, errorLength, streams.output.content());
        return recorded ? 0 : BatchBuffer.RUN_COLD | BatchBuffer.SCRATCH_USED;
    }

    private static int listingSize() {
        return new File(".").list().length;
    }

    /** Only a collection closes the files that a program left open. */
    private static boolean closeLeakedFiles() throws IOException, ReflectiveOperationException {
        if (Descriptors.lowestFree() < MANY_DESCRIPTORS) return true;
        Execution.current = null;
        Thread.currentThread().setContextClassLoader(null);
        System.gc();
        long deadline = System.nanoTime() + GRACE_MILLISECONDS * 1_000_000;
        while (Descriptors.lowestFree() >= MANY_DESCRIPTORS) {
            if (System.nanoTime() - deadline > 0) return false;
            Thread.yield();
        }
        return true;
    }

    /** The watchdog: records a case whose threads outlive it, and gives up this JVM. */
    @Override
    public void run() {
        try {
            for (Execution ended = null; ; Thread.sleep(GRACE_MILLISECONDS)) {
                synchronized (this) {
                    if (pending != null && pending == ended) batch.reply(record() | BatchBuffer.RESTART);
                    ended = pending != null && pending.ended ? pending : null;
                }
            }
        } catch (IOException | InterruptedException failure) {
            java.lang.Runtime.getRuntime().halt(1);
        }
    }
}
