package dev.querytab.googlesql.lint;

import dev.querytab.googlesql.syntax.Script;
import dev.querytab.googlesql.text.Lexer;
import dev.querytab.googlesql.text.Token;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** This package's entry point: parses and checks one query or script, as written or masked. */
public final class SqlReview {
  /** Why the text could not be checked. The message quotes no literal. */
  public record Problem(int line, String message) {}

  private final String sql;
  private final LineNumbers lines;
  private final LegacySql.@Nullable Marker legacy;
  private final Script parsed;
  private final BoundScript script;

  private SqlReview(String sql) {
    List<Token> tokens = Lexer.split(sql);
    this.sql = sql;
    this.lines = new LineNumbers(sql);
    this.legacy = LegacySql.find(sql, tokens);
    this.parsed =
        legacy == null
            ? Script.parse(sql, tokens)
            : new Script(
                List.of(),
                new Script.Failure(legacy.offset(), "This is legacy SQL, not GoogleSQL."));
    this.script = NameBinder.bind(parsed.statements());
  }

  /** Never throws. */
  public static SqlReview of(String sql) {
    return new SqlReview(sql);
  }

  /** With a problem there are no scans, and no remarks but the one on legacy SQL. */
  public @Nullable Problem problem() {
    Script.Failure failure = parsed.failure();
    return failure == null ? null : new Problem(lines.of(failure.offset()), failure.cause());
  }

  /** Runs every rule. The remarks are in order of line. */
  public List<Remark> remarks(TableLayouts layouts) {
    LintContext context = newContext(layouts);
    for (SqlRule rule : SqlRules.ALL) {
      rule.check(context);
    }
    return context.remarks();
  }

  public List<TableScan> scans() {
    return scans(TableLayouts.NONE);
  }

  /**
   * The reads of real tables. Layouts tell which table of a join owns a bare column, and a column
   * from a variable. The target of an INSERT is not read, so it has no scan.
   */
  public List<TableScan> scans(TableLayouts layouts) {
    return List.copyOf(newContext(layouts).scans().values());
  }

  /** The names of the tables, as they are written. */
  public List<String> tables() {
    return script.tables().stream().map(table -> table.name).distinct().toList();
  }

  /** The tables of which the partition rules can say nothing, in the order of the text. */
  public List<String> tablesWithoutLayout(TableLayouts layouts) {
    return script.tables().stream()
        .filter(table -> !table.wildcard() && table.filledBy == null)
        .map(table -> table.name)
        .distinct()
        .filter(table -> layouts.of(table) == null)
        .toList();
  }

  private LintContext newContext(TableLayouts layouts) {
    return new LintContext(sql, script, layouts, lines, legacy);
  }

  public @Nullable Aggregation aggregation() {
    return MaterializedViewDesigner.design(sql, script);
  }

  public boolean singleRowDml() {
    return SingleRowDml.matches(script);
  }
}
