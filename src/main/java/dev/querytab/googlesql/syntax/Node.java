package dev.querytab.googlesql.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * A node of the syntax tree. Chains (AND, +, UNION, JOIN) are flat lists and the parser limits the
 * depth, so a recursive walk is safe. Compare nodes by identity.
 */
public interface Node {
  List<? extends Node> children();

  /** This node and all beneath it, in the order of a depth-first walk. */
  default List<Node> descendants() {
    return descendants(node -> true);
  }

  /** Like {@link #descendants()}, but goes beneath only those nodes that pass the test. */
  default List<Node> descendants(Predicate<Node> enter) {
    List<Node> found = new ArrayList<>();
    collect(this, enter, found);
    return found;
  }

  private static void collect(Node node, Predicate<Node> enter, List<Node> found) {
    found.add(node);
    if (enter.test(node)) {
      for (Node child : node.children()) {
        collect(child, enter, found);
      }
    }
  }
}
