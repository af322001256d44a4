package dev.querytab.app.web;

import java.math.BigDecimal;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gauges in Prometheus's text format. */
final class PrometheusGauges {
  static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

  private final StringBuilder text = new StringBuilder();
  private String name = "";

  /** Begins the gauge that the next samples belong to. */
  PrometheusGauges gauge(String shortName, String help) {
    name = "querytab_" + shortName;
    text.append("# HELP " + name + " " + help + "\n# TYPE " + name + " gauge\n");
    return this;
  }

  /** An unknown value is left out, since a zero would be believed. */
  void sample(@Nullable Number value, Map<String, String> labels) {
    if (value != null) {
      text.append(name)
          .append(
              new TreeMap<>(labels)
                  .entrySet().stream()
                      .map(label -> label.getKey() + "=\"" + escape(label.getValue()) + "\"")
                      .collect(Collectors.joining(",", "{", "} ")))
          .append(new BigDecimal(value.toString()).stripTrailingZeros().toPlainString())
          .append('\n');
    }
  }

  String text() {
    return text.toString();
  }

  private static String escape(String value) {
    return value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
  }
}
