package dev.querytab.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.querytab.ledger.InputException;
import dev.querytab.ledger.Location;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The known columns of one row, read as the types we need. A bad value is refused by column. */
public final class Row {
  private static final ObjectReader JSON =
      JsonMapper.builder()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES)
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .build()
          .readerFor(JsonNode.class);

  /** How spreadsheets, pandas and database clients write NULL. */
  private static final Set<String> NULLS =
      Set.of("", "null", "none", "nan", "nat", "<na>", "na", "n/a", "#n/a", "\\n", "-");

  private record Cell(String name, JsonNode value) {}

  private final Map<Column, Cell> cells = new EnumMap<>(Column.class);

  /**
   * From a JSON object. Columns that we do not know are never built, and job_stages only if read.
   */
  public static Row parse(String json) {
    Row row = new Row();
    byte[] bytes = json.getBytes(UTF_8);
    try (JsonParser parser = JSON.createParser(bytes)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        throw new InputException("is not an object with named columns");
      }
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        JsonToken token = parser.nextToken();
        Column.Spelling spelling = Column.find(name).orElse(null);
        if (spelling == null) {
          parser.skipChildren();
        } else if (spelling.column() == Column.JOB_STAGES && token == JsonToken.START_ARRAY) {
          int start = (int) parser.currentTokenLocation().getByteOffset();
          parser.skipChildren();
          int end = (int) parser.currentLocation().getByteOffset();
          row.put(spelling, name, TextNode.valueOf(new String(bytes, start, end - start, UTF_8)));
        } else if (token == JsonToken.VALUE_STRING) {
          row.put(spelling, name, TextNode.valueOf(parser.getText()));
        } else {
          row.put(
              spelling,
              name,
              token == JsonToken.VALUE_NULL ? NullNode.getInstance() : JSON.readValue(parser));
        }
      }
    } catch (JsonProcessingException e) {
      throw new InputException("is not valid JSON: " + e.getOriginalMessage(), e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return row;
  }

  public static Row of(JsonNode object) {
    Row row = new Row();
    object
        .properties()
        .forEach(
            field ->
                Column.find(field.getKey())
                    .ifPresent(spelling -> row.put(spelling, field.getKey(), field.getValue())));
    return row;
  }

  private void put(Column.Spelling spelling, String name, JsonNode value) {
    if (spelling.ownName() || !cells.containsKey(spelling.column())) {
      put(spelling.column(), name, value);
    }
  }

  void put(Column column, String name, JsonNode value) {
    cells.put(column, new Cell(name, value));
  }

  public Set<Column> columns() {
    return cells.keySet();
  }

  /** Whether the row has the column at all, even if its value is NULL. */
  public boolean has(Column column) {
    return cells.containsKey(column);
  }

  /** Empty, or the header again, as where the parts of an export have been joined. */
  public boolean isBlank() {
    for (Cell cell : cells.values()) {
      if (!isNull(cell.value()) && !cell.name().equals(cell.value().asText())) {
        return false;
      }
    }
    return true;
  }

  /** As written, spacing and all. */
  @Nullable String exactText(Column column) {
    Cell cell = cells.get(column);
    return cell == null || isNull(cell.value()) ? null : scalar(column, cell.value());
  }

  public @Nullable String text(Column column) {
    String text = exactText(column);
    return text == null ? null : text.strip();
  }

  String required(Column column) {
    String text = text(column);
    if (text == null) {
      throw invalid(column, has(column) ? "is empty" : "is missing");
    }
    return text;
  }

  /** A table or a column may well be called "none" or "na", so here those are not NULL. */
  String name(Column column) {
    Cell cell = cells.get(column);
    return cell != null && cell.value().isTextual() && !cell.value().asText().isBlank()
        ? cell.value().asText().strip()
        : required(column);
  }

  boolean holds(Column column, String text) {
    Cell cell = cells.get(column);
    return cell != null && text.equals(cell.value().textValue());
  }

  @Nullable String upperCase(Column column) {
    String text = text(column);
    return text == null ? null : text.toUpperCase(Locale.ROOT);
  }

  @Nullable String lowerCase(Column column) {
    String text = text(column);
    return text == null ? null : text.toLowerCase(Locale.ROOT);
  }

  @Nullable Long count(Column column) {
    return parsed(column, Counts::parse);
  }

  public @Nullable Instant time(Column column) {
    return parsed(column, Timestamps::parse);
  }

  @Nullable String location() {
    return parsed(Column.LOCATION, Location::parse);
  }

  @Nullable Boolean flag(Column column) {
    String text = lowerCase(column);
    if (text == null) {
      return null;
    }
    return switch (text) {
      case "true", "t", "yes", "y", "1" -> true;
      case "false", "f", "no", "n", "0" -> false;
      default -> throw invalid(column, "\"" + text + "\" is neither true nor false");
    };
  }

  /** A record or an array, which a flat file holds as JSON text. Missing if NULL. */
  public JsonNode nested(Column column) {
    Cell cell = cells.get(column);
    if (cell == null || isNull(cell.value())) {
      return MissingNode.getInstance();
    }
    JsonNode value = cell.value();
    String text = value.isTextual() ? value.asText().strip() : "";
    if (text.startsWith("[") || text.startsWith("{")) {
      try {
        value = JSON.with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS).readTree(text);
      } catch (JsonProcessingException e) {
        throw invalid(
            column,
            "is not valid JSON (" + e.getOriginalMessage() + "); export it with TO_JSON_STRING");
      }
    }
    // The console's CSV wraps a nested value in an object under the column's name.
    String wrapper = value.has(cell.name()) ? cell.name() : column.toString();
    boolean wrapped =
        value.size() == 1
            && (value.path(wrapper).isContainerNode() || value.path(wrapper).isNull());
    JsonNode inner = wrapped ? value.path(wrapper) : value;
    return inner.isNull() ? MissingNode.getInstance() : inner;
  }

  /** A field of a record, under any spelling of its name. */
  static JsonNode field(JsonNode record, String name) {
    JsonNode exact = record.get(name);
    if (exact != null) {
      return exact;
    }
    for (Map.Entry<String, JsonNode> field : record.properties()) {
      if (Column.letters(field.getKey()).equals(Column.letters(name))) {
        return field.getValue();
      }
    }
    return MissingNode.getInstance();
  }

  static @Nullable String fieldText(JsonNode record, String name) {
    JsonNode value = field(record, name);
    return value.isValueNode() && !value.isNull() && !value.asText().isEmpty()
        ? value.asText()
        : null;
  }

  InputException invalid(Column column, String problem) {
    Cell cell = cells.get(column);
    return new InputException("column " + (cell == null ? column : cell.name()) + ": " + problem);
  }

  <T> @Nullable T parsed(Column column, Function<String, T> parser) {
    String text = text(column);
    try {
      return text == null ? null : parser.apply(text);
    } catch (InputException e) {
      throw invalid(column, String.valueOf(e.getMessage()));
    }
  }

  <T> T required(Column column, Function<String, T> parser) {
    required(column);
    return requireNonNull(parsed(column, parser));
  }

  /** A field of a record that is in this column. */
  <T> @Nullable T parsedField(
      Column column, JsonNode record, String name, Function<String, T> parser) {
    if (!record.isObject() && !isNull(record)) {
      throw invalid(column, "is not a record; export it with TO_JSON_STRING");
    }
    JsonNode value = field(record, name);
    try {
      return isNull(value) ? null : parser.apply(scalar(column, value).strip());
    } catch (InputException e) {
      throw invalid(column, "its " + name + ": " + e.getMessage());
    }
  }

  private String scalar(Column column, JsonNode value) {
    if (value.isContainerNode()) {
      throw invalid(column, "holds a list or a record, not a single value");
    }
    return plainText(value);
  }

  static String plainText(JsonNode value) {
    boolean plain = value.isBigDecimal() && Math.abs(value.decimalValue().scale()) < 40;
    return plain ? value.decimalValue().toPlainString() : value.asText();
  }

  static boolean isNull(JsonNode value) {
    if (value.isNull() || value.isMissingNode()) {
      return true;
    }
    if (!value.isTextual() && !value.isDouble()) {
      return false;
    }
    String text = value.asText().strip();
    return text.length() <= 4 && NULLS.contains(text.toLowerCase(Locale.ROOT));
  }
}
