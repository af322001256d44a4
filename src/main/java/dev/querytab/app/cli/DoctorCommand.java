package dev.querytab.app.cli;

import com.google.common.base.Strings;
import dev.querytab.app.doctor.Diagnostic;
import dev.querytab.app.doctor.Doctor;
import dev.querytab.config.Settings;
import dev.querytab.store.Store;
import dev.querytab.store.StoreException;
import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "doctor",
    description =
        "Check credentials, permissions, views, the store, Slack and email, and say how to mend each. Costs nothing.")
final class DoctorCommand extends Subcommand {
  @Mixin private SourceOptions sources;
  @Mixin private OutputOptions output;

  @Option(names = "--send", description = "Also send a test to every channel and recipient.")
  private boolean send;

  @Override
  public Integer call() {
    Settings settings = sources.apply(querytab().settings());
    try {
      return querytab().readingIfAny(costData -> check(settings, costData.store(), null));
    } catch (StoreException e) {
      try (Store empty = Store.inMemory()) {
        return check(settings, empty, e.getMessage());
      }
    }
  }

  private int check(Settings settings, Store store, @Nullable String storeFailure) {
    Doctor checkup =
        Interrupts.fail(
            () -> Doctor.run(settings, store, storeFailure, send, querytab().invocation().clock()));
    if (output.forPeople()) {
      print(checkup, querytab().invocation().out());
    } else {
      output.print(checkup.answer(), settings.formats(), querytab().invocation());
    }
    return checkup.passed() ? 0 : QuerytabCommand.FAILED;
  }

  /** Not as a table, which would cut the commands that are there to be copied. */
  private static void print(Doctor checkup, PrintWriter out) {
    out.println(checkup.answer().headline() + "\n");
    for (Diagnostic check : checkup.checks()) {
      out.println(
          TextTable.printable(
              check.status()
                  + "  "
                  + check.area()
                  + ", "
                  + check.subject()
                  + (check.message().isEmpty() ? "" : ": " + check.message()),
              ""));
      Strings.nullToEmpty(check.fix())
          .lines()
          .forEach(line -> out.println("        " + TextTable.printable(line, "")));
    }
  }
}
