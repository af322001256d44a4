package dev.querytab.model.catalog;

import java.time.LocalDate;

/** The rows that were streamed into a table without error in one UTC day. */
public record StreamedDay(
    String table, String location, LocalDate day, Api api, long rows, long bytes) {
  /** The two ways to stream, which have different prices. */
  public enum Api {
    INSERT_ALL,
    STORAGE_WRITE
  }
}
