package dev.querytab.app.doctor;

import dev.querytab.ingest.collect.AccessProbe;
import dev.querytab.ingest.collect.CollectionProblem;
import org.jspecify.annotations.Nullable;

/** The result of one check. The fix is commands or settings to copy. */
public record Diagnostic(
    String area, String subject, Status status, String message, @Nullable String fix) {
  /** Only a failure stops Querytab from doing what it is set up to do. */
  public enum Status {
    PASS,
    SKIP,
    WARN,
    FAIL
  }

  Diagnostic(String area, String subject, Status status, String message) {
    this(area, subject, status, message, null);
  }

  static Diagnostic of(AccessProbe.Result result) {
    CollectionProblem problem = result.problem();
    if (problem == null) {
      return new Diagnostic(result.source(), result.subject(), Status.PASS, "");
    }
    return new Diagnostic(
        result.source(),
        result.subject(),
        !problem.isFailure() ? Status.SKIP : result.required() ? Status.FAIL : Status.WARN,
        problem.summary() + (problem.detail().isEmpty() ? "" : " Cause: " + problem.detail()),
        problem.fix());
  }
}
