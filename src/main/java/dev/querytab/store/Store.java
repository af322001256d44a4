package dev.querytab.store;

import dev.querytab.config.Settings;
import dev.querytab.model.input.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.duckdb.DuckDBConnection;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/** One DuckDB file, held by one process. Many may read at once; writes take turns. */
public final class Store implements AutoCloseable {
  static final String FILE_NAME = "querytab.duckdb";

  /** Past this, DuckDB works through the disk. With the launcher's heap it bounds the process. */
  static final String MEMORY_LIMIT = "512MB";

  private final DuckDBConnection root;
  private final Jdbi jdbi;
  private final boolean keepsQueryText;
  private final ReentrantLock writing = new ReentrantLock();
  private final ReentrantLock collecting = new ReentrantLock();
  private final ReentrantLock raising = new ReentrantLock();
  private final ReentrantLock sending = new ReentrantLock();
  private final AtomicLong version = new AtomicLong();
  private final AtomicLong factsVersion = new AtomicLong();

  private volatile long rewrittenAt;
  private final Map<Long, Long> changedAt = new ConcurrentHashMap<>();

  private Store(DuckDBConnection root, boolean keepsQueryText) {
    this.keepsQueryText = keepsQueryText;
    this.root = root;
    this.jdbi = JdbiSetup.create(root::duplicate);
  }

  public static boolean existsIn(Path directory) {
    return Files.exists(directory.resolve(FILE_NAME));
  }

  /** Creates the store if there is none, and upgrades an older one, telling how far it has come. */
  public static Store open(Settings settings, Consumer<String> progress) {
    return open(
        settings.data(), new Migrations(Migrations.ALL, settings.keepQueryText(), progress));
  }

  /** With the default settings. */
  public static Store open(Path directory) {
    return open(directory, Migrations.ALL);
  }

  static Store open(Path directory, List<String> migrations) {
    return open(directory, Migrations.silent(migrations, false));
  }

  static Store open(Path directory, Migrations migrations) {
    createPrivately(directory);
    Path file = directory.resolve(FILE_NAME).toAbsolutePath();
    Store store = connect(file.toString(), directory, migrations);
    if (!store.read(Backups::holdsRemovedText)) {
      return store;
    }
    try (store) {
      Backups.rewrite(store, file);
    }
    return connect(file.toString(), directory, migrations);
  }

  /** A store that leaves nothing on disk. */
  public static Store inMemory() {
    return connect("", Path.of("memory"), Migrations.silent(Migrations.ALL, false));
  }

  /** Starts afresh, but only after opening has shown that no other process is using the store. */
  public static Store recreate(Path directory) {
    open(directory).close();
    try {
      Files.delete(directory.resolve(FILE_NAME));
    } catch (IOException e) {
      throw new StoreException("Cannot replace the store in " + directory + ": " + e, e);
    }
    return open(directory);
  }

  private static Store connect(String file, Path directory, Migrations migrations) {
    Store store;
    try {
      store = new Store(DuckDb.connect(file, MEMORY_LIMIT, false), migrations.keepQueryText());
    } catch (SQLException e) {
      throw cannotOpen(directory, e);
    }
    try {
      store.jdbi.useHandle(handle -> migrations.apply(handle, directory));
      return store;
    } catch (RuntimeException e) {
      store.close();
      throw e;
    }
  }

  private static StoreException cannotOpen(Path directory, SQLException e) {
    String cause = String.valueOf(e.getMessage());
    if (cause.contains("Could not set lock")) {
      Matcher pid = Pattern.compile("PID (\\d+)").matcher(cause);
      return new StoreInUseException(
          "The store in %s is in use by another process%s. Stop it or wait for it, or choose another --data directory."
              .formatted(directory, pid.find() ? " (PID " + pid.group(1) + ")" : ""),
          e);
    }
    if (cause.contains("newer version")) {
      return new StoreException(
          "The store in "
              + directory
              + " was written by a newer Querytab. Upgrade Querytab. Nothing was changed.",
          e);
    }
    return new StoreException(
        "Cannot open the store in %s: %s%nIf it is damaged, move %s and its .wal file away, and run: querytab restore BACKUP"
            .formatted(directory, cause, FILE_NAME),
        e);
  }

  private static void createPrivately(Path directory) {
    if (directory.toAbsolutePath().toString().contains(";")) {
      throw new InputException(directory + ": the data directory's path cannot hold a semicolon");
    }
    try {
      if (directory.getFileSystem().supportedFileAttributeViews().contains("posix")
          && !Files.isDirectory(directory)) {
        Files.createDirectories(
            directory,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      } else if (!Files.isDirectory(directory)) {
        Files.createDirectories(directory);
      }
    } catch (IOException e) {
      throw new StoreException("Cannot create the data directory " + directory + ": " + e, e);
    }
  }

  /** Everything that the reader asks sees the store as it was at one moment. */
  public <T> T read(Function<Handle, T> reader) {
    return jdbi.inTransaction(reader::apply);
  }

  /** All of it is stored, or none. */
  public void write(Consumer<Handle> writer) {
    writing.lock();
    try {
      jdbi.useTransaction(writer::accept);
      version.incrementAndGet();
    } finally {
      writing.unlock();
    }
  }

  /** For what BigQuery said, as opposed to what we or the user made of it. */
  public void writeFacts(Consumer<Handle> writer) {
    try (Handle handle = jdbi.open()) {
      write(
          handle,
          transaction -> {
            writer.accept(transaction);
            return List.of();
          });
    }
  }

  /** Goes up after each write of jobs, sizes or the catalog. */
  public long factsVersion() {
    return factsVersion.get();
  }

  /**
   * For a writer of facts that has staged rows in temporary tables of its own connection. It
   * returns the UTC days, counted from 1970, whose jobs it changed.
   */
  public void write(Handle handle, Function<Handle, List<Long>> writer) {
    writing.lock();
    try {
      List<Long> days = handle.inTransaction(writer::apply);
      days.forEach(day -> changedAt.put(day, version.get() + 1));
      // First, so that whoever sees the new version sees this too.
      factsVersion.incrementAndGet();
      version.incrementAndGet();
    } finally {
      writing.unlock();
    }
  }

  /** Called within a write that may change anything at all. */
  public void noteRewrite() {
    rewrittenAt = version.get() + 1;
  }

  /** Whether nothing that was read at that version can be kept. */
  public boolean rewrittenSince(long known) {
    return rewrittenAt > known;
  }

  /** As the settings that it was opened with say. */
  boolean keepsQueryText() {
    return keepsQueryText;
  }

  public Handle connection() {
    return jdbi.open();
  }

  /** Held for the length of a collection, by the schedule or by a command. */
  public ReentrantLock collecting() {
    return collecting;
  }

  /** Held while alerts are raised, so that a command and the server never both raise one. */
  public ReentrantLock raising() {
    return raising;
  }

  /** Held while messages are sent, so that a command and the server never both send one. */
  public ReentrantLock sending() {
    return sending;
  }

  /** Goes up after each write, so a result worked out at one version holds while it lasts. */
  public long version() {
    return version.get();
  }

  /** The UTC days, counted from 1970, whose jobs have changed since that version. */
  public Set<Long> daysChangedSince(long known) {
    return changedAt.entrySet().stream()
        .filter(day -> day.getValue() > known)
        .map(Map.Entry::getKey)
        .collect(Collectors.toSet());
  }

  @Override
  public void close() {
    try {
      root.close();
    } catch (SQLException e) {
      throw new StoreException("Cannot close the store: " + e.getMessage(), e);
    }
  }
}
