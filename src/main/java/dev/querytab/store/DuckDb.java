package dev.querytab.store;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.sql.SQLException;
import java.util.Properties;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jdbi.v3.core.Handle;

/** Opens DuckDB so that it keeps within a memory limit and never reaches for the network. */
public final class DuckDb {
  private DuckDb() {}

  /** Loads the native library and Jdbi's classes, which the first query would wait for. */
  public static void load() {
    JdbiSetup.create(() -> open(""))
        .useHandle(handle -> handle.select("SELECT ?", 1).mapTo(int.class).one());
  }

  /** Opens a store's file, or with an empty name a store in memory. */
  public static DuckDBConnection open(String file) throws SQLException {
    return connect(file, MemoryLimits.ofThisProcess().store(new File(file).length()) + "B", false);
  }

  /** A second database, in memory, for reading a file beside the store. Its results stream. */
  public static DuckDBConnection scratch() throws SQLException {
    return connect("", MemoryLimits.ofThisProcess().scratch() + "B", true);
  }

  /** An empty file name opens a database in memory. */
  public static DuckDBConnection connect(String file, String memoryLimit, boolean streaming)
      throws SQLException {
    Properties options = new Properties();
    options.setProperty("autoinstall_known_extensions", "false");
    options.setProperty("autoload_known_extensions", "false");
    // Its guess at the size of a join's input is often far too low, and a nested loop then takes
    // minutes.
    options.setProperty("asof_loop_join_threshold", "0");
    options.setProperty("threads", String.valueOf(Runtime.getRuntime().availableProcessors()));
    options.setProperty("memory_limit", memoryLimit);
    // By default its allocator keeps hundreds of megabytes beyond the limit, for later.
    options.setProperty("allocator_flush_threshold", "32MB");
    options.setProperty("allocator_bulk_deallocation_flush_threshold", "32MB");
    options.setProperty("jdbc_instance_cache", "false");
    options.setProperty("jdbc_stream_results", String.valueOf(streaming));
    return (DuckDBConnection)
        requireNonNull(new DuckDBDriver().connect("jdbc:duckdb:" + file, options));
  }

  /** In bytes. */
  public static long memoryLimit(Handle handle) {
    return handle
        .select("SELECT parse_formatted_bytes(current_setting('memory_limit'))::BIGINT")
        .mapTo(long.class)
        .one();
  }
}
