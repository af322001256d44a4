package dev.querytab.store;

/** Another process holds the store. */
public final class StoreInUseException extends StoreException {
  StoreInUseException(String message, Throwable cause) {
    super(message, cause);
  }
}
