from judge_caller import main


def mention_source() -> None:
    """Never run. The import tells the build and a warm host that the source is part of the program."""
    import judge_source  # type: ignore[import-not-found]  # noqa: F401


main(globals())
