/** Goes after a schema of mutants, and holds the number of the one that runs. */
final class JudgeMutant {
    static int chosen;
}
