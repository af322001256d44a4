package dev.querytab.app.auth;

/** The server cannot start. The message says why. */
public final class ServerStartException extends RuntimeException {
  public ServerStartException(String message, Throwable cause) {
    super(message, cause);
  }
}
