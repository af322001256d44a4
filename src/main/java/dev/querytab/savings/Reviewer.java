package dev.querytab.savings;

import dev.querytab.usage.Books;

/** Runs the rules after new data, and keeps what they find for the pages and messages to read. */
public final class Reviewer {
  private final Books books;
  private long reviewed = -1;

  public Reviewer(Books books) {
    this.books = books;
  }

  /** Says whether there was anything new to review. */
  public synchronized boolean review() {
    long version = books.store().factsVersion();
    if (version == reviewed) {
      return false;
    }
    reviewed = version;
    Assessment assessment = books.read(Assessment::of);
    // Kept first, since it is the write that tells readers to look again.
    books.keep(Assessment.class, assessment);
    books.store().write(handle -> FindingLog.record(handle, assessment, books.settings()));
    return true;
  }
}
