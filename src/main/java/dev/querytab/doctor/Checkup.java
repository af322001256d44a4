package dev.querytab.doctor;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import dev.querytab.answers.Answer;
import dev.querytab.answers.Json;
import dev.querytab.answers.Table;
import dev.querytab.collect.Probe;
import dev.querytab.collect.Retries;
import dev.querytab.collect.Source;
import dev.querytab.collect.Warehouse;
import dev.querytab.config.Settings;
import dev.querytab.doctor.Diagnostic.Status;
import dev.querytab.ledger.Formats;
import dev.querytab.store.Store;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Every check of an installation, in the order in which to mend them. */
public record Checkup(List<Diagnostic> checks) {
  /**
   * Sends nothing to anyone unless told to.
   *
   * @param store an empty one if there is none yet, or it could not be opened
   * @param storeFailure why it could not be opened
   */
  public static Checkup run(
      Settings settings, Store store, @Nullable String storeFailure, boolean send)
      throws InterruptedException {
    List<Diagnostic> checks = new ArrayList<>(DiskChecks.of(settings.data()));
    checks.add(
        storeFailure != null
            ? new Diagnostic(
                DiskChecks.AREA,
                "store",
                Status.FAIL,
                storeFailure + " If it is damaged, restore a backup into a new data directory.",
                null)
            : Diagnostic.pass(
                DiskChecks.AREA,
                "store",
                Store.existsIn(settings.data())
                    ? "It opens."
                    : "There is none yet; the first collection or import makes it."));
    if (Source.all(settings.collect()).isEmpty()) {
      checks.add(
          new Diagnostic(
              "Google",
              "sources",
              Status.WARN,
              "No project is configured, so nothing was asked of Google. Name one, list collect.projects in the config, or look at the demo.",
              "querytab doctor --project PROJECT --location US\nquerytab demo"));
    }
    new Probe(settings, Warehouse.Login.standard(settings.collect()), Retries.STANDARD)
        .run(store)
        .forEach(result -> checks.add(Diagnostic.of(result)));
    checks.addAll(new ChannelChecks(settings, send).run());
    return new Checkup(checks);
  }

  public boolean passed() {
    return count(Status.FAIL) == 0;
  }

  private long count(Status status) {
    return checks.stream().filter(check -> check.status() == status).count();
  }

  public Answer answer() {
    Table table =
        new Table.Of<Diagnostic>()
            .add(
                "status",
                "Status",
                Table.Display.TEXT,
                check -> Ascii.toLowerCase(check.status().name()))
            .add("area", "Where", Table.Display.TEXT, Diagnostic::area)
            .add("check", "Check", Table.Display.TEXT, Diagnostic::subject)
            .add("message", "Message", Table.Display.TEXT, Diagnostic::message)
            .add("fix", "Fix", Table.Display.TEXT, Diagnostic::fix)
            .from(checks);
    ObjectNode json = Json.object().put("ok", passed());
    json.set("rows", table.json());
    return new Answer(
        Formats.count(count(Status.PASS), "check")
            + " passed and "
            + Formats.count(count(Status.FAIL))
            + " failed, with "
            + Formats.count(count(Status.WARN), "warning")
            + ".",
        json,
        table,
        List.of());
  }
}
