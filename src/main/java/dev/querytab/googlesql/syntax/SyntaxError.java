package dev.querytab.googlesql.syntax;

/** Abandons a parse. It never leaves the package, and its message never holds a literal. */
final class SyntaxError extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int offset;

  SyntaxError(int offset, String cause) {
    super(cause, null, false, false);
    this.offset = offset;
  }

  Script.Failure failure() {
    return new Script.Failure(offset, String.valueOf(getMessage()));
  }
}
