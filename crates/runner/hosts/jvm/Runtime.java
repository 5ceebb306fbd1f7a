package judge.jvm;

/** What a program gets in place of {@code java.lang.Runtime}: its exit ends a case, not the JVM. */
public final class Runtime {
    private static final Runtime INSTANCE = new Runtime();
    private static final java.lang.Runtime REAL = java.lang.Runtime.getRuntime();

    private Runtime() {}

    public static Runtime getRuntime() {
        return INSTANCE;
    }

    public static java.lang.Runtime.Version version() {
        return java.lang.Runtime.version();
    }

    public void exit(int status) {
        Execution.exit(status);
    }

    public void halt(int status) {
        Execution.current.halt(status);
    }

    public void addShutdownHook(Thread hook) {
        Execution.current.addHook(hook);
    }

    public boolean removeShutdownHook(Thread hook) {
        return Execution.current.removeHook(hook);
    }

    public int availableProcessors() {
        return REAL.availableProcessors();
    }

    public long freeMemory() {
        return REAL.freeMemory();
    }

    public long totalMemory() {
        return REAL.totalMemory();
    }

    public long maxMemory() {
        return REAL.maxMemory();
    }

    public void gc() {
        REAL.gc();
    }
}
