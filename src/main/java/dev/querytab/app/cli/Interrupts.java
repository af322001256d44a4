package dev.querytab.app.cli;

import dev.querytab.store.StoreException;

/** A command that is interrupted has been told to stop. */
final class Interrupts {
  interface Step<T> {
    T run() throws InterruptedException;
  }

  private Interrupts() {}

  static <T> T fail(Step<T> step) {
    try {
      return step.run();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new StoreException("Stopped. Messages that were not sent stay in the outbox.", e);
    }
  }
}
