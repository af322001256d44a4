package dev.querytab.web;

/** The server cannot start. The message says why. */
public final class StartFailure extends RuntimeException {
  StartFailure(String message, Throwable cause) {
    super(message, cause);
  }
}
