package dev.querytab.app.cli;

import dev.querytab.config.Settings;
import dev.querytab.model.format.Formats;
import dev.querytab.model.input.InputException;
import dev.querytab.store.Backups;
import dev.querytab.store.Store;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "backup",
    description = "Write the whole store to one file, even while a server runs.")
final class BackupCommand extends Subcommand {
  @Option(
      names = "--out",
      paramLabel = "FILE",
      required = true,
      description = "The file to write, which must not exist.")
  private Path out = Path.of("");

  @Override
  public Integer call() {
    Settings settings = querytab().settings();
    if (!Store.existsIn(settings.data())) {
      throw new InputException("There is no store in " + settings.data() + " to back up");
    }
    return querytab()
        .readingIfAny(
            costData -> {
              Path file = querytab().invocation().directory().resolve(out);
              Backups.save(costData.store(), file);
              querytab()
                  .invocation()
                  .say(
                      "Wrote "
                          + out
                          + " ("
                          + Formats.bytes(file.toFile().length())
                          + "). The config is not in it.");
              return 0;
            });
  }
}
