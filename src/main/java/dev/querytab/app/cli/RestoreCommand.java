package dev.querytab.app.cli;

import dev.querytab.store.maintenance.Backups;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Replaces the store's contents by a backup's. */
@Command(name = "restore", description = "Replace the store by a backup, even while a server runs.")
final class RestoreCommand extends Subcommand {
  @Parameters(paramLabel = "FILE")
  private Path file = Path.of("");

  @Option(
      names = "--replace",
      description = "Go ahead although the store holds data, which is lost.")
  private boolean replace;

  @Override
  public Integer call() {
    return writing(
        costData -> {
          Backups.restore(
              costData.store(),
              invocation().resolve(file),
              settings().data(),
              storedHistorySettings().attribution(),
              replace);
          say(
              "Restored "
                  + file
                  + ". The next collection fetches the jobs since then, and raises no alerts about them.");
          return OK;
        });
  }
}
