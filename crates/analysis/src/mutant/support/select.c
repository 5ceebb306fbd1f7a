/* Goes before a schema of mutants. It says `signed` because sources redefine `int`. */
static signed judge_mutant;

static void judge_select(const char *number) {
    for (judge_mutant = 0; *number; number++) judge_mutant = judge_mutant * 10 + (*number - '0');
}
