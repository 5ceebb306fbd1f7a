package judge.jvm;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;

/**
 * One run of a program, with the steps that the JVM takes from {@code main} to its exit.
 *
 * <p>An exit cannot stop threads. It seals the streams, which fixes the outcome, and then unwinds
 * its own thread with an error. If the program carries on all the same, {@link Host} asks to be
 * restarted.
 */
public final class Execution implements Runnable {
    static volatile Execution current;

    private final ProgramClasses program;
    private final Streams streams;
    private final String[] arguments;
    private final List<Thread> hooks = new ArrayList<>();
    private boolean exiting;
    private volatile int mainStatus;

    final long startedAt = System.nanoTime();
    /** The rest are set before this. */
    volatile boolean ended;
    long endedAt;
    int status;
    volatile boolean needsColdRun;

    Execution(ProgramClasses program, Streams streams, String[] arguments) {
        this.program = program;
        this.streams = streams;
        this.arguments = arguments;
    }

    /** What a program calls in place of {@code System.exit}. */
    public static void exit(int status) {
        current.shutDown(status);
        throw new Exit();
    }

    void halt(int code) {
        end(code);
        throw new Exit();
    }

    /** Returns when no thread of the program is left. */
    void runToEnd(boolean onNewThread) {
        current = this;
        if (onNewThread) new Thread(this, "main").start();
        else run();
        joinThreads(false);
        shutDown(mainStatus);
        joinThreads(true);
    }

    @Override
    public void run() {
        try {
            program.run(arguments);
        } catch (InvocationTargetException thrown) {
            fail(thrown.getCause());
        } catch (ReflectiveOperationException noMain) {
            needsColdRun = true;
        } catch (Error thrown) {
            fail(thrown);
        }
    }

    private void fail(Throwable thrown) {
        if (ended) return;
        mainStatus = 1;
        // The host's own frames and memory may be what was lacking.
        if (thrown instanceof VirtualMachineError || thrown instanceof LinkageError) needsColdRun = true;
        Thread thread = Thread.currentThread();
        try {
            thread.getUncaughtExceptionHandler().uncaughtException(thread, thrown);
        } catch (RuntimeException | Error ignoredByTheJvmToo) {
            return;
        }
    }

    private static void joinThreads(boolean daemonsToo) {
        Thread self = Thread.currentThread();
        ThreadGroup group = self.getThreadGroup();
        for (boolean waited = true; waited && group.activeCount() > 1; ) {
            waited = false;
            Thread[] threads = new Thread[group.activeCount() + 8];
            for (int i = group.enumerate(threads); i-- > 0; ) {
                Thread thread = threads[i];
                if (thread == self || (thread.isDaemon() && !daemonsToo)) continue;
                if (isCommonWorker(thread)) {
                    while (!ForkJoinPool.commonPool().isQuiescent()) Thread.yield();
                } else {
                    join(thread);
                    waited = true;
                }
            }
        }
    }

    /** The workers of parallel streams belong to the JVM, and last. */
    private static boolean isCommonWorker(Thread thread) {
        return thread instanceof ForkJoinWorkerThread
                && ((ForkJoinWorkerThread) thread).getPool() == ForkJoinPool.commonPool();
    }

    private static void join(Thread thread) {
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException byTheProgram) {
                continue;
            }
        }
    }

    synchronized void addHook(Thread hook) {
        if (exiting) throw new IllegalStateException("Shutdown in progress");
        if (hook.isAlive() || hooks.contains(hook)) throw new IllegalArgumentException("Hook in use");
        hooks.add(hook);
    }

    synchronized boolean removeHook(Thread hook) {
        if (exiting) throw new IllegalStateException("Shutdown in progress");
        return hooks.remove(hook);
    }

    /** The first caller runs the hooks; a later one waits for it, as in the JVM. */
    private void shutDown(int code) {
        synchronized (this) {
            while (exiting && !ended) {
                try {
                    wait();
                } catch (InterruptedException byTheProgram) {
                    continue;
                }
            }
            if (ended) return;
            exiting = true;
        }
        for (Thread hook : hooks) hook.start();
        for (Thread hook : hooks) join(hook);
        end(code);
    }

    private synchronized void end(int code) {
        if (ended) return;
        try {
            streams.seal();
        } catch (IOException failure) {
            needsColdRun = true;
        }
        status = code & 255;
        endedAt = System.nanoTime();
        ended = true;
        notifyAll();
    }

    private static final class Exit extends Error {
        private static final long serialVersionUID = 1;

        Exit() {
            super(null, null, false, false);
        }
    }
}
