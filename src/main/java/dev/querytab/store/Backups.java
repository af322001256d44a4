package dev.querytab.store;

import static java.util.Objects.requireNonNull;

import dev.querytab.config.AttributionRules;
import dev.querytab.model.input.InputException;
import dev.querytab.store.maintenance.UserEraser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import org.jdbi.v3.core.Handle;

/** Copies the whole store to one file and back, while others go on reading it. */
public final class Backups {
  private static final Set<PosixFilePermission> OWNER_ONLY =
      PosixFilePermissions.fromString("rw-------");

  private Backups() {}

  /**
   * The file is the store as it was at one moment. It appears whole or not at all, readable by its
   * owner alone.
   */
  public static void save(Store store, Path file) {
    Path parent = requireNonNull(file.toAbsolutePath().getParent());
    if (Files.exists(file) || !Files.isDirectory(parent)) {
      throw new InputException(
          file
              + (Files.exists(file)
                  ? ": exists already, and a backup replaces nothing"
                  : ": its directory does not exist"));
    }
    try {
      copyOut(store, file, OWNER_ONLY);
    } catch (IOException e) {
      throw new StoreException("Cannot write " + file + ": " + e, e);
    }
  }

  /** Whether text that a migration removed may linger in the file's free space. */
  static boolean holdsRemovedText(Handle handle) {
    return handle.createQuery(Sql.file("backup/holds-removed-text")).mapTo(boolean.class).one();
  }

  /** Puts a fresh copy in place of the store's own file. The store must then be closed. */
  static void rewrite(Store store, Path file) {
    // The old file's log would be replayed onto the new one.
    try (Handle handle = store.connection()) {
      Sql.runScript(handle, "backup/checkpoint");
      copyOut(store, file.toRealPath(), Files.getPosixFilePermissions(file));
    } catch (IOException | StoreException e) {
      throw new StoreException(
          "Cannot finish the upgrade, which needs room for a copy of %s. Nothing is lost; try again. %s"
              .formatted(file, e.getMessage()),
          e);
    }
  }

  private static void copyOut(Store store, Path file, Set<PosixFilePermission> permissions)
      throws IOException {
    try (PrivateDirectory work =
        new PrivateDirectory(requireNonNull(file.toAbsolutePath().getParent()))) {
      Path copy = work.path().resolve(Store.FILE_NAME);
      attached(
          store,
          copy,
          (handle, other) -> {
            handle.useTransaction(transaction -> run(transaction, "backup/copy-out", other, ""));
            run(handle, "backup/note-rewritten", other, "");
            // Detaching would do this too, but without a word if the disk is full.
            run(handle, "backup/checkpoint-copy", other, "");
          });
      Files.setPosixFilePermissions(copy, permissions);
      Files.move(copy, file, StandardCopyOption.ATOMIC_MOVE);
    }
  }

  /**
   * All of the store is replaced, or none. The backup is left as it is, and may be from an older
   * Querytab. Whoever was forgotten since stays so.
   */
  public static void restore(
      Store store, Path file, Path directory, AttributionRules attribution, boolean replace) {
    if (!Files.isRegularFile(file)) {
      throw new InputException(file + ": no such file");
    }
    if (!replace
        && store.read(
            handle ->
                handle.createQuery(Sql.file("backup/holds-anything")).mapTo(boolean.class).one())) {
      throw new InputException(
          directory
              + " holds data, all of which a restore replaces. Add --replace if that is what you want");
    }
    try (PrivateDirectory work = new PrivateDirectory(directory)) {
      Path copy = Files.copy(file, work.path().resolve(Store.FILE_NAME));
      Files.setPosixFilePermissions(copy, OWNER_ONLY);
      upgrade(file, copy, store.keepsQueryText());
      store.collecting().lock();
      store.raising().lock();
      store.sending().lock();
      try {
        attached(
            store,
            copy,
            (handle, other) ->
                store.write(handle, transaction -> copyIn(store, transaction, other, attribution)));
      } finally {
        store.sending().unlock();
        store.raising().unlock();
        store.collecting().unlock();
      }
    } catch (IOException e) {
      throw new StoreException("Cannot restore " + file + ": " + e, e);
    }
  }

  private static void upgrade(Path file, Path copy, boolean keepQueryText) {
    // Opening any other DuckDB file as a store would give it empty tables, and restore those.
    try (Connection connection = DuckDb.connect(copy.toString(), Store.MEMORY_LIMIT, false);
        Statement statement = connection.createStatement()) {
      statement.execute(Sql.file("backup/is-store"));
    } catch (SQLException e) {
      throw new InputException(
          file + ": is not a whole backup of Querytab. Nothing was changed", e);
    }
    try (Store backup =
        Store.open(
            requireNonNull(copy.getParent()), Migrations.silent(Migrations.ALL, keepQueryText))) {
      if (backup.read(DemoMarker::isOn)) {
        throw new InputException(
            file
                + ": is a backup of the demo, which querytab demo makes anew. Nothing was changed");
      }
    }
  }

  private static List<Long> copyIn(
      Store store, Handle handle, String other, AttributionRules attribution) {
    handle
        .createQuery(Sql.file("backup/tables"))
        .mapTo(String.class)
        .list()
        .forEach(
            table ->
                run(
                    handle,
                    table.equals("forgotten") ? "backup/copy-in-erased" : "backup/copy-in",
                    other,
                    table));
    UserEraser.repeatOnStored(handle, attribution);
    Sql.runScript(handle, "backup/after-restore");
    store.noteRewrite();
    return List.of();
  }

  private static void attached(Store store, Path file, BiConsumer<Handle, String> work) {
    String other = "backup_" + UUID.randomUUID().toString().replace("-", "");
    try (Handle handle = store.connection()) {
      Sql.run(
          handle,
          "backup/attach",
          Map.of("<other>", other, "<file>", file.toAbsolutePath().toString().replace("'", "''")));
      try {
        work.accept(handle, other);
      } finally {
        run(handle, "backup/detach", other, "");
      }
    }
  }

  private static void run(Handle handle, String name, String other, String table) {
    Sql.run(handle, name, Map.of("<other>", other, "<table>", table));
  }
}
