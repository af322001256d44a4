package dev.querytab.app.output;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.format.Json;
import dev.querytab.model.time.Period;
import java.util.List;

/**
 * What a reading command has to say.
 *
 * @param headline the answer in a sentence
 * @param notes what to know before quoting it
 */
public record Answer(String headline, ObjectNode json, DataTable table, List<String> notes) {
  public Answer {
    ArrayNode written = json.putArray("notes");
    notes.forEach(written::add);
  }

  static ObjectNode about(Filter filter, ReadSession session) {
    Period period = filter.period();
    return Json.object()
        .put("from", period.from().toString())
        .put("to", period.to().toString())
        .put("zone", period.zone().getId())
        .put("currency", session.pricing().terms().currency());
  }
}
