package dev.querytab.app.cli;

import com.google.common.base.Strings;
import dev.querytab.analysis.usage.CostData;
import dev.querytab.app.doctor.Diagnostic;
import dev.querytab.app.doctor.Doctor;
import dev.querytab.config.Settings;
import dev.querytab.store.StoreException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Diagnoses the set-up, even when the store cannot be opened. */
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
    Settings settings = sources.applyTo(settings());
    try {
      return readingIfAny(costData -> check(settings, costData, null));
    } catch (StoreException e) {
      return withEmptyStore(costData -> check(settings, costData, e.getMessage()));
    }
  }

  private int check(Settings settings, CostData costData, @Nullable String storeFailure)
      throws InterruptedException {
    Doctor doctor = Doctor.run(settings, costData.store(), storeFailure, send, costData.clock());
    if (output.isTable()) {
      print(doctor);
    } else {
      output.print(doctor.answer(), settings.formats());
    }
    return doctor.passed() ? OK : FAILED;
  }

  /** Not as a table, which would cut the commands that are there to be copied. */
  private void print(Doctor doctor) {
    Invocation invocation = invocation();
    invocation.out().println(doctor.answer().headline() + "\n");
    for (Diagnostic check : doctor.checks()) {
      String message = check.message().isEmpty() ? "" : ": " + check.message();
      invocation.println(check.status() + "  " + check.area() + ", " + check.subject() + message);
      Strings.nullToEmpty(check.fix())
          .lines()
          .forEach(line -> invocation.println("        " + line));
    }
  }
}
