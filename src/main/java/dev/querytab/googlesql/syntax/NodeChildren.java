package dev.querytab.googlesql.syntax;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers a node's children from its fields. */
final class NodeChildren {
  private final List<Node> nodes = new ArrayList<>();

  NodeChildren and(@Nullable Node node) {
    if (node != null) {
      nodes.add(node);
    }
    return this;
  }

  NodeChildren and(List<? extends Node> more) {
    nodes.addAll(more);
    return this;
  }

  List<Node> list() {
    return nodes;
  }
}
