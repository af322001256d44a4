package dev.querytab.app.demo;

import java.util.List;
import java.util.Map;

/**
 * A job that is due, or with several steps a script.
 *
 * @param work a name that all its runs share
 * @param values for the placeholders
 */
record Run(
    Company.Client client,
    String work,
    Map<String, String> labels,
    Map<String, String> values,
    List<Step> steps,
    Outcome outcome) {
  enum Outcome {
    DONE,
    CANCELLED,
    MISTYPED
  }
}
