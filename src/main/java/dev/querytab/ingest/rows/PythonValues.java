package dev.querytab.ingest.rows;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import dev.querytab.model.input.InputException;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads a list or a record as Python prints it, which is how pandas writes a nested column to CSV.
 * Commas are optional, because numpy prints an array without them.
 */
final class PythonValues {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final int MAX_DEPTH = 100;

  /** A name, a number, or an object that prints itself in angle brackets, such as a time zone. */
  private static final Pattern WORD = Pattern.compile("[\\w.+-]++|<[^<>]*+>");

  private static final Pattern NUMBER =
      Pattern.compile("[+-]?\\d{1,40}(\\.\\d{0,40})?([eE][+-]?\\d{1,3})?");
  private static final Pattern CODE_POINT =
      Pattern.compile("x\\p{XDigit}{2}|u\\p{XDigit}{4}|U00(0\\p{XDigit}|10)\\p{XDigit}{4}");
  private static final CharMatcher BETWEEN_ITEMS = CharMatcher.whitespace().or(CharMatcher.is(','));

  private final String text;
  private int at;

  /** A bare name, such as object or datetime.timezone.utc, has a place only inside a call. */
  private int openCalls;

  private PythonValues(String text) {
    this.text = text;
  }

  static JsonNode parse(String text) {
    PythonValues values = new PythonValues(text);
    JsonNode value = values.value(0);
    if (values.at < text.length()) {
      throw values.malformed();
    }
    return value;
  }

  private JsonNode value(int depth) {
    if (depth > MAX_DEPTH) {
      throw malformed();
    }
    if (skip('{')) {
      return record(depth);
    }
    if (skip('[')) {
      return items(']', depth);
    }
    if (skip('(')) {
      return items(')', depth);
    }
    return atQuote() ? NODES.textNode(string()) : word(depth);
  }

  private JsonNode record(int depth) {
    ObjectNode record = NODES.objectNode();
    while (!closes('}')) {
      String name = value(depth + 1).asText();
      if (!skip(':')) {
        throw malformed();
      }
      record.set(name, value(depth + 1));
    }
    return record;
  }

  /** Named arguments, such as dtype=object, are left out. */
  private ArrayNode items(char end, int depth) {
    ArrayNode items = NODES.arrayNode();
    while (!closes(end)) {
      JsonNode item = value(depth + 1);
      if (end == ')' && skip('=')) {
        value(depth + 1);
      } else {
        items.add(item);
      }
    }
    return items;
  }

  private JsonNode word(int depth) {
    Matcher matcher = WORD.matcher(text).region(at, text.length());
    if (!matcher.lookingAt()) {
      throw malformed();
    }
    String word = matcher.group();
    at = matcher.end();
    if (text.startsWith("(", at)) {
      at++;
      openCalls++;
      ArrayNode arguments = items(')', depth);
      openCalls--;
      return call(word, arguments);
    }
    if (word.equals("b") && atQuote()) {
      return NODES.textNode(string());
    }
    if (NUMBER.matcher(word).matches()) {
      return NODES.numberNode(new BigDecimal(word));
    }
    return switch (word) {
      case "None", "null", "nan", "NaT", "<NA>" -> NODES.nullNode();
      case "True", "true", "np.True_" -> NODES.booleanNode(true);
      case "False", "false", "np.False_" -> NODES.booleanNode(false);
      case "..." ->
          throw new InputException(
              "has \"...\" where numpy left items out. Save the table with to_parquet instead");
      default -> {
        if (openCalls == 0) {
          throw malformed();
        }
        yield NODES.textNode(word);
      }
    };
  }

  /** array([1]), np.int64(1), Decimal('1') and Timestamp('…') only wrap their first argument. */
  private static JsonNode call(String function, ArrayNode arguments) {
    if (!function.equals("datetime.datetime")) {
      return arguments.path(0);
    }
    // BigQuery's client gives every time in UTC.
    Object[] parts = new Object[7];
    for (int index = 0; index < parts.length; index++) {
      parts[index] = arguments.path(index).asInt();
    }
    return NODES.textNode(String.format(Locale.ROOT, "%d-%02d-%02d %02d:%02d:%02d.%06d", parts));
  }

  private String string() {
    char quote = next();
    StringBuilder string = new StringBuilder();
    for (char next = next(); next != quote; next = next()) {
      string.appendCodePoint(next == '\\' ? escaped() : next);
    }
    return string.toString();
  }

  private int escaped() {
    Matcher code = CODE_POINT.matcher(text).region(at, text.length());
    if (code.lookingAt()) {
      at = code.end();
      return Integer.parseInt(code.group().substring(1), 16);
    }
    char next = next();
    return switch (next) {
      case 'n' -> '\n';
      case 'r' -> '\r';
      case 't' -> '\t';
      default -> next;
    };
  }

  private char next() {
    if (at == text.length()) {
      throw malformed();
    }
    return text.charAt(at++);
  }

  private boolean atQuote() {
    return text.startsWith("'", at) || text.startsWith("\"", at);
  }

  private boolean closes(char end) {
    while (at < text.length() && BETWEEN_ITEMS.matches(text.charAt(at))) {
      at++;
    }
    return skip(end);
  }

  /** Passes any spaces, and then the character if it is there. */
  private boolean skip(char wanted) {
    while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
      at++;
    }
    boolean found = at < text.length() && text.charAt(at) == wanted;
    at += found ? 1 : 0;
    return found;
  }

  private InputException malformed() {
    return new InputException(
        "is not valid JSON, nor a list or record as pandas writes one: it "
            + (at >= text.length() ? "breaks off" : "goes wrong at character " + (at + 1))
            + ". Export it with TO_JSON_STRING");
  }
}
