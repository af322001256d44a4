package dev.querytab.googlesql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An entry of a FROM clause, and how it is joined to those before it. The first is CROSS. */
public record Join(Type type, FromItem source, @Nullable Expr on, List<String> using)
    implements Node {
  /** A comma is CROSS. */
  public enum Type {
    CROSS,
    INNER,
    LEFT,
    RIGHT,
    FULL
  }

  static Join cross(FromItem source) {
    return new Join(Type.CROSS, source, null, List.of());
  }

  @Override
  public List<? extends Node> children() {
    return on == null ? List.of(source) : List.of(source, on);
  }
}
