package dev.querytab.store;

import java.lang.reflect.Constructor;
import java.lang.reflect.Parameter;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jdbi.v3.core.ConnectionFactory;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.argument.AbstractArgumentFactory;
import org.jdbi.v3.core.argument.Argument;
import org.jdbi.v3.core.config.ConfigRegistry;
import org.jdbi.v3.core.generic.GenericType;
import org.jdbi.v3.core.mapper.ColumnMappers;
import org.jdbi.v3.core.mapper.Nested;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.mapper.reflect.ColumnName;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;
import org.jdbi.v3.core.statement.SqlStatements;
import org.jdbi.v3.core.statement.StatementContext;
import org.jdbi.v3.core.statement.StatementExceptions;
import org.jdbi.v3.sqlobject.SqlObjectPlugin;
import org.jspecify.annotations.Nullable;

/**
 * Configures Jdbi for the store. Any record maps from the snake_case columns named after its
 * components, with no registration. An {@code Instant} is bound and read as UTC, whatever the JVM's
 * zone. A null list reads as an empty one.
 */
final class JdbiSetup {
  private JdbiSetup() {}

  static Jdbi create(ConnectionFactory connections) {
    Jdbi jdbi =
        Jdbi.create(connections)
            .installPlugin(new SqlObjectPlugin())
            .registerArgument(new UtcInstantArguments())
            .registerArgument(new DateArguments())
            .registerColumnMapper(Instant.class, (row, column, context) -> instant(row, column))
            .registerColumnMapper(
                new GenericType<List<String>>() {},
                (row, column, context) -> Sql.texts(row.getArray(column)))
            .registerRowMapper(JdbiSetup::recordMapper);
    jdbi.getConfig(SqlStatements.class).setUnusedBindingAllowed(true);
    // By default a null read as a primitive is zero, and an unknown amount must never be.
    jdbi.getConfig(ColumnMappers.class).setCoalesceNullPrimitivesToDefaults(false);
    // By default Jdbi's messages quote the bound values, which can be users' text.
    jdbi.getConfig(StatementExceptions.class)
        .setMessageRendering(StatementExceptions.MessageRendering.NONE);
    return jdbi;
  }

  /** Reads a TIMESTAMP, or the BIGINT that {@code epoch_us} makes of one. */
  private static @Nullable Instant instant(ResultSet row, int column) throws SQLException {
    if (row.getMetaData().getColumnType(column) == Types.BIGINT) {
      long micros = row.getLong(column);
      return row.wasNull() ? null : Sql.instant(micros);
    }
    LocalDateTime time = row.getObject(column, LocalDateTime.class);
    return time == null ? null : time.toInstant(ZoneOffset.UTC);
  }

  private static Optional<RowMapper<?>> recordMapper(Type type, ConfigRegistry config) {
    return type instanceof Class<?> record && record.isRecord()
        ? Optional.of(new RecordMapper<>(record))
        : Optional.empty();
  }

  private static <T> Constructor<T> canonicalConstructor(Class<T> record) {
    try {
      return record.getDeclaredConstructor(
          Stream.of(record.getRecordComponents())
              .map(RecordComponent::getType)
              .toArray(Class<?>[]::new));
    } catch (NoSuchMethodException e) {
      throw new LinkageError("Every record has a canonical constructor", e);
    }
  }

  /**
   * Jdbi's constructor mapper, made to insist on a column for every component. By itself it gives
   * null to a nullable component whose column is misspelled, which would pass for "unknown".
   */
  private record RecordMapper<T>(Class<T> type) implements RowMapper<T> {
    @Override
    public T map(ResultSet row, StatementContext context) throws SQLException {
      return specialize(row, context).map(row, context);
    }

    @Override
    public RowMapper<T> specialize(ResultSet rows, StatementContext context) throws SQLException {
      List<String> columns = new ArrayList<>();
      for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
        columns.add(rows.getMetaData().getColumnLabel(column).replace("_", ""));
      }
      requireColumns(type, "", columns);
      return ConstructorMapper.of(canonicalConstructor(type)).specialize(rows, context);
    }

    private static void requireColumns(Class<?> record, String prefix, List<String> columns) {
      for (Parameter component : canonicalConstructor(record).getParameters()) {
        Nested nested = component.getAnnotation(Nested.class);
        ColumnName renamed = component.getAnnotation(ColumnName.class);
        String name = prefix + (renamed == null ? component.getName() : renamed.value());
        if (nested == null && columns.stream().noneMatch(name.replace("_", "")::equalsIgnoreCase)) {
          throw new IllegalArgumentException("No column for " + record.getName() + "." + name);
        } else if (nested != null && component.getType().isRecord()) {
          requireColumns(component.getType(), prefix + nested.value(), columns);
        }
      }
    }
  }

  private static final class UtcInstantArguments extends AbstractArgumentFactory<Instant> {
    UtcInstantArguments() {
      super(Types.TIMESTAMP);
    }

    @Override
    protected Argument build(Instant value, ConfigRegistry config) {
      return (position, statement, context) ->
          statement.setObject(position, LocalDateTime.ofInstant(value, ZoneOffset.UTC));
    }
  }

  /** DuckDB's driver refuses a date that is bound with its JDBC type, as Jdbi would bind it. */
  private static final class DateArguments extends AbstractArgumentFactory<LocalDate> {
    DateArguments() {
      super(Types.DATE);
    }

    @Override
    protected Argument build(LocalDate value, ConfigRegistry config) {
      return (position, statement, context) -> statement.setObject(position, value);
    }
  }
}
