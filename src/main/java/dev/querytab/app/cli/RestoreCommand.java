package dev.querytab.app.cli;

import dev.querytab.config.Settings;
import dev.querytab.store.Backups;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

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
    Settings settings = querytab().settings();
    return querytab()
        .writing(
            settings,
            costData -> {
              Backups.restore(
                  costData.store(),
                  querytab().invocation().directory().resolve(file),
                  settings.data(),
                  querytab().owners(),
                  replace);
              querytab()
                  .invocation()
                  .say(
                      "Restored "
                          + file
                          + ". The next collection fetches the jobs since then, and raises no alerts about them.");
              return 0;
            });
  }
}
