"""Stands in for a submitted module, and loads it without the effects of its own main part."""


def _load_submission() -> None:
    import ast
    import os
    import sys

    namespace = globals()
    path = namespace["__file__"] = __file__[: -len("py")] + "submitted.py"
    with open(path, "rb") as file:
        module = ast.parse(file.read(), path)
    if __name__ == "__main__":
        exec(compile(module, path, "exec"), namespace)
        return

    # A statement that finds no input, or exits, must not keep the later ones from being defined.
    lasting = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
    for index, statement in enumerate(module.body):
        is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
        if not is_text and not isinstance(statement, lasting):
            ignore = ast.ExceptHandler(None, None, [ast.Pass()])
            module.body[index] = ast.copy_location(
                ast.Try([statement], [ignore], [], []), statement
            )
    code = compile(ast.fix_missing_locations(module), path, "exec")

    # The descriptors change and the streams stay, since a function may keep one for later.
    stdin, stdout = sys.stdin, sys.stdout
    stdout.flush()
    real_input, real_output = os.dup(0), os.dup(1)
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    os.close(nothing)
    threading = sys.modules.get("threading")
    earlier = threading.enumerate() if threading else []
    try:
        exec(code, namespace)
        threading = sys.modules.get("threading")
        if threading:
            for thread in set(threading.enumerate()) - {threading.current_thread(), *earlier}:
                if not thread.daemon:
                    thread.join()
    finally:
        for stream in (sys.stdout, stdout):
            if not stream.closed:
                stream.flush()
        for real, standard in ((real_input, 0), (real_output, 1)):
            os.dup2(real, standard)
            os.close(real)
        # A stream that it made closes its descriptor once nothing refers to it.
        namespace["_submitted_streams"] = (sys.stdin, sys.stdout)
        # The built-in `exit` closes standard input.
        sys.stdin = os.fdopen(0, closefd=False) if stdin.closed else stdin
        sys.stdout = os.fdopen(1, "w", closefd=False) if stdout.closed else stdout


_load_submission()
