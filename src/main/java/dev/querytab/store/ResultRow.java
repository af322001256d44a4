package dev.querytab.store;

import org.duckdb.DuckDBDataChunkReader;
import org.jspecify.annotations.Nullable;

/** A row of a large result, valid only while it is being visited. Columns count from 0. */
public record ResultRow(DuckDBDataChunkReader chunk, long index) {
  public boolean isNull(int column) {
    return chunk.vector(column).isNull(index);
  }

  /** Of a BIGINT that is not null. */
  public long number(int column) {
    return chunk.vector(column).getLong(index);
  }

  /** Of a DOUBLE that is not null. */
  public double real(int column) {
    return chunk.vector(column).getDouble(index);
  }

  public boolean flag(int column) {
    return chunk.vector(column).getBoolean(index);
  }

  public @Nullable String text(int column) {
    return isNull(column) ? null : chunk.vector(column).getString(index);
  }
}
