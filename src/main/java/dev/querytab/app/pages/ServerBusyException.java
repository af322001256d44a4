package dev.querytab.app.pages;

/** A read did not get its turn in time. */
public final class ServerBusyException extends RuntimeException {
  ServerBusyException(String message) {
    super(message);
  }
}
