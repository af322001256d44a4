package dev.querytab.app.pages;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Lets a few reads run at once, in their order of arrival. One query already uses every core, so
 * more would finish no sooner, and would split DuckDB's memory until some of them failed.
 */
final class ReadQueue {
  private final String what;
  private final Semaphore turns;
  private final int maxWaiting;
  private final Duration patience;

  /** {@code what} names the reads to someone who is refused. */
  ReadQueue(String what, int atOnce, int maxWaiting, Duration patience) {
    this.what = what;
    this.turns = new Semaphore(atOnce, true);
    this.maxWaiting = maxWaiting;
    this.patience = patience;
  }

  <T> T inTurn(Supplier<T> read) {
    if (turns.getQueueLength() >= maxWaiting || !awaitTurn()) {
      throw new ServerBusyException("Too many other " + what + " are under way. Try again soon.");
    }
    try {
      return read.get();
    } finally {
      turns.release();
    }
  }

  private boolean awaitTurn() {
    try {
      return turns.tryAcquire(patience.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
