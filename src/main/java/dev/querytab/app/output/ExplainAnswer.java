package dev.querytab.app.output;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.querytab.analysis.explain.Cause;
import dev.querytab.analysis.explain.Causes;
import dev.querytab.analysis.explain.ChangeExplainer;
import dev.querytab.analysis.explain.PeriodComparison;
import dev.querytab.analysis.explain.SpendChange;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.app.output.DataTable.Display;
import dev.querytab.model.filter.Dimension.Kind;
import dev.querytab.model.format.Formats;
import dev.querytab.model.format.Json;
import dev.querytab.model.time.Period;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The output of the {@code explain} command: why cost changed between two periods. */
public final class ExplainAnswer {
  private static final DataTable.Columns<SpendChange> CHANGES =
      new DataTable.Columns<SpendChange>()
          .add("fingerprint", SpendChange::fingerprint)
          .add("name", SpendChange::query)
          .add("user", SpendChange::user)
          .add("cause", change -> change.cause().key())
          .add("delta", SpendChange::delta)
          .add("first_day", SpendChange::firstDay)
          .add("sentence", SpendChange::sentence);

  private static final DataTable.Columns<Cause> CAUSES =
      new DataTable.Columns<Cause>()
          .add("dimension", cause -> Objects.toString(cause.dimension(), null))
          .add("key", Cause::key)
          .add("name", Cause::name)
          .add("cause", cause -> cause.kind().key())
          .add("delta", Cause::delta)
          .add("first_day", Cause::firstDay)
          .add("table", Cause::table)
          .add("sentence", Cause::sentence);

  private static final int OUTLINE_PARTS = 3;

  private ExplainAnswer() {}

  private static ArrayNode json(List<Cause> causes) {
    ArrayNode array = CAUSES.from(causes).json();
    for (int index = 0; index < causes.size(); index++) {
      ((ObjectNode) array.get(index)).set("children", json(causes.get(index).children()));
    }
    return array;
  }

  /** For a terminal: each cause, and indented below it, its largest parts. */
  public static Answer outline(PeriodComparison comparison) {
    ReadSession session = comparison.now().session();
    List<Cause.Nested> lines = new ArrayList<>();
    for (Cause cause : Causes.of(comparison)) {
      lines.add(new Cause.Nested(1, cause));
      cause.children().stream()
          .filter(child -> Kind.WORKLOAD.dimension().equals(child.dimension()))
          .limit(OUTLINE_PARTS)
          .forEach(child -> lines.add(new Cause.Nested(2, child)));
    }
    Formats formats = session.settings().formats().exact();
    DataTable table =
        new DataTable.Columns<Cause.Nested>()
            .add(
                "delta",
                "Change",
                Display.TEXT,
                line -> line.level() == 1 ? formats.signedMoney(line.cause().delta()) : "")
            .add(
                "sentence",
                "Why",
                Display.TEXT,
                line ->
                    (line.level() == 1
                            ? ""
                            : "  " + formats.signedMoney(line.cause().delta()) + "  ")
                        + line.cause().sentence())
            .from(lines);
    return new Answer(comparison.headline(formats), Json.object(), table, comparison.notes());
  }

  /** Its table is the change in every query. */
  public static Answer of(PeriodComparison comparison) {
    ReadSession session = comparison.now().session();
    DataTable table = CHANGES.from(new ChangeExplainer(comparison).all(Spend.ALL_ROWS));
    Period earlier = comparison.before().filter().period();
    ObjectNode json =
        Answer.header(comparison.now().filter(), session)
            .put("previous_from", earlier.from().toString())
            .put("previous_to", earlier.to().toString());
    json.set("cost", Json.value(comparison.now().total().cost()));
    json.set("previous_cost", Json.value(comparison.before().total().cost()));
    json.set("delta", Json.value(comparison.delta()));
    json.set("like_for_like_delta", Json.value(comparison.likeForLike()));
    json.set("causes", json(Causes.of(comparison)));
    json.putPOJO("rows", table);
    return new Answer(
        comparison.headline(session.settings().formats().exact()), json, table, comparison.notes());
  }
}
