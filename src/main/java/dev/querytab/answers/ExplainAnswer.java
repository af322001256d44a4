package dev.querytab.answers;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.querytab.answers.Table.Type;
import dev.querytab.explain.Comparison;
import dev.querytab.explain.Explainer;
import dev.querytab.explain.Explanation;
import dev.querytab.ledger.Filter;
import dev.querytab.ledger.Period;
import dev.querytab.spend.Spend;
import dev.querytab.usage.Reading;

/** The answer of "explain". */
public final class ExplainAnswer {
  private static final Table.Of<Explanation.Change> CHANGES =
      new Table.Of<Explanation.Change>()
          .add("fingerprint", null, Type.TEXT, Explanation.Change::fingerprint)
          .add("name", null, Type.TEXT, Explanation.Change::query)
          .add("user", null, Type.TEXT, Explanation.Change::user)
          .add("cause", null, Type.TEXT, change -> change.cause().key())
          .add("delta", "Change", Type.CHANGE, Explanation.Change::delta)
          .add("first_day", null, Type.TEXT, Explanation.Change::firstDay)
          .add("sentence", "Why", Type.TEXT, Explanation.Change::sentence);

  private ExplainAnswer() {}

  public static Answer of(Reading reading, Filter filter, Comparison.Against against, int limit) {
    Comparison comparison = new Comparison(new Spend(reading, filter), against);
    Explanation explanation = Explainer.explain(comparison, limit);
    Table table = CHANGES.from(explanation.rows());
    Period earlier = comparison.before().filter().period();
    ObjectNode json =
        Answer.about(filter, reading)
            .put("previous_from", earlier.from().toString())
            .put("previous_to", earlier.to().toString());
    json.set("cost", Json.value(comparison.now().total().cost()));
    json.set("previous_cost", Json.value(comparison.before().total().cost()));
    json.set("delta", Json.value(comparison.delta()));
    json.set("like_for_like_delta", Json.value(comparison.likeForLike()));
    json.set("rows", table.json());
    return new Answer(
        explanation.headline(reading.settings().formats()), json, table, comparison.notes());
  }
}
