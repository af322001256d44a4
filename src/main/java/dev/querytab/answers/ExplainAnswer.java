package dev.querytab.answers;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.querytab.answers.Table.Display;
import dev.querytab.explain.Change;
import dev.querytab.explain.Comparison;
import dev.querytab.explain.Explainer;
import dev.querytab.ledger.Filter;
import dev.querytab.ledger.Period;
import dev.querytab.spend.Spend;
import dev.querytab.usage.Reading;

/** The answer of "explain". */
public final class ExplainAnswer {
  private static final Table.Of<Change> CHANGES =
      new Table.Of<Change>()
          .add("fingerprint", null, Display.TEXT, Change::fingerprint)
          .add("name", null, Display.TEXT, Change::query)
          .add("user", null, Display.TEXT, Change::user)
          .add("cause", null, Display.TEXT, change -> change.cause().key())
          .add("delta", "Change", Display.CHANGE, Change::delta)
          .add("first_day", null, Display.TEXT, Change::firstDay)
          .add("sentence", "Why", Display.TEXT, Change::sentence);

  private ExplainAnswer() {}

  public static Answer of(Reading reading, Filter filter, Comparison.Against against, int limit) {
    Comparison comparison = new Comparison(new Spend(reading, filter), against);
    Table table = CHANGES.from(new Explainer(comparison).all(limit));
    Period earlier = comparison.before().filter().period();
    ObjectNode json =
        Answer.about(comparison.now().filter(), reading)
            .put("previous_from", earlier.from().toString())
            .put("previous_to", earlier.to().toString());
    json.set("cost", Json.value(comparison.now().total().cost()));
    json.set("previous_cost", Json.value(comparison.before().total().cost()));
    json.set("delta", Json.value(comparison.delta()));
    json.set("like_for_like_delta", Json.value(comparison.likeForLike()));
    json.set("rows", table.json());
    return new Answer(
        comparison.headline(reading.settings().formats()), json, table, comparison.notes());
  }
}
