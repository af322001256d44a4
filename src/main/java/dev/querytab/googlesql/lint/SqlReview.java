package dev.querytab.googlesql.lint;

import dev.querytab.googlesql.syntax.Script;
import dev.querytab.googlesql.text.Lexer;
import dev.querytab.googlesql.text.Token;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the text of one query or script shows, whether it is as written or masked. */
public final class SqlReview {
  /** Why the text could not be checked. The message quotes no literal. */
  public record Problem(int line, String message) {}

  private final String sql;
  private final LineNumbers lines;
  private final LegacySql.@Nullable Sign legacy;
  private final Script script;
  private final BoundScript plan;

  private SqlReview(String sql) {
    List<Token> tokens = Lexer.split(sql);
    this.sql = sql;
    this.lines = new LineNumbers(sql);
    this.legacy = LegacySql.find(sql, tokens);
    this.script =
        legacy == null
            ? Script.parse(sql, tokens)
            : new Script(
                List.of(),
                new Script.Failure(legacy.offset(), "This is legacy SQL, not GoogleSQL."));
    this.plan = NameBinder.bind(script.statements());
  }

  /** Never throws. */
  public static SqlReview of(String sql) {
    return new SqlReview(sql);
  }

  /** With a problem there are no scans, and no remarks but the one on legacy SQL. */
  public @Nullable Problem problem() {
    Script.Failure failure = script.failure();
    return failure == null ? null : new Problem(lines.of(failure.offset()), failure.cause());
  }

  /** In order of line. */
  public List<Remark> remarks(TableLayouts layouts) {
    LintContext inspection = inspect(layouts);
    for (AbstractSqlRule rule : SqlRules.RULES) {
      rule.check(inspection);
    }
    return inspection.remarks();
  }

  public List<TableScan> scans() {
    return scans(TableLayouts.NONE);
  }

  /**
   * Layouts tell which table of a join owns a bare column, and a column from a variable. The target
   * of an INSERT is not read, so it has no scan.
   */
  public List<TableScan> scans(TableLayouts layouts) {
    return List.copyOf(inspect(layouts).scans().values());
  }

  /** The tables of which the partition rules can say nothing, in the order of the text. */
  public List<String> tablesWithoutLayout(TableLayouts layouts) {
    return plan.tables().stream()
        .filter(table -> !table.wildcard() && table.filledBy == null)
        .map(table -> table.name)
        .distinct()
        .filter(table -> layouts.of(table) == null)
        .toList();
  }

  private LintContext inspect(TableLayouts layouts) {
    return new LintContext(sql, plan, layouts, lines, legacy);
  }

  public @Nullable Aggregation aggregation() {
    return MaterializedViewDesigner.design(sql, plan);
  }

  public boolean singleRowDml() {
    return SingleRowDml.matches(plan);
  }
}
