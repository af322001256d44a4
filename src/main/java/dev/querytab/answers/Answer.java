package dev.querytab.answers;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.querytab.ledger.Filter;
import dev.querytab.ledger.Period;
import dev.querytab.usage.Reading;
import java.util.List;

/**
 * What a reading command has to say.
 *
 * @param headline the answer in a sentence
 * @param notes what to know before quoting it
 */
public record Answer(String headline, ObjectNode json, Table table, List<String> notes) {
  public Answer {
    ArrayNode written = json.putArray("notes");
    notes.forEach(written::add);
  }

  static ObjectNode about(Filter filter, Reading reading) {
    Period period = filter.period();
    return Json.object()
        .put("from", period.from().toString())
        .put("to", period.to().toString())
        .put("zone", period.zone().getId())
        .put("currency", reading.pricing().terms().currency());
  }
}
