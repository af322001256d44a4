package dev.querytab.app.pages;

import static java.util.Objects.requireNonNull;

import dev.querytab.analysis.workloads.Lineage;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.elk.alg.layered.LayeredLayoutProvider;
import org.eclipse.elk.alg.layered.options.LayeredOptions;
import org.eclipse.elk.alg.layered.options.NodePlacementStrategy;
import org.eclipse.elk.core.data.LayoutMetaDataService;
import org.eclipse.elk.core.options.Direction;
import org.eclipse.elk.core.options.EdgeRouting;
import org.eclipse.elk.core.util.NullElkProgressMonitor;
import org.eclipse.elk.graph.ElkEdge;
import org.eclipse.elk.graph.ElkEdgeSection;
import org.eclipse.elk.graph.ElkNode;
import org.eclipse.elk.graph.util.ElkGraphUtil;
import org.jspecify.annotations.Nullable;

/**
 * Boxes and arrows, laid out from left to right for an SVG. Lengths are in pixels.
 *
 * @param arrows the points of each polyline
 */
public record LineagePicture(int width, int height, List<Placed> boxes, List<String> arrows) {
  private static final int BOX_WIDTH = 176;

  // As in style.css.
  private static final int LINE_HEIGHT = 17;
  private static final int PADDING = 6;

  /**
   * A line of text in a box.
   *
   * @param title its tooltip, which is never cut
   */
  public record Line(String text, String style, String title, @Nullable String href) {}

  public record Box(String style, List<Line> lines) {}

  public record Placed(Box box, int x, int y, int width, int height) {}

  /** The arcs are between the keys of the boxes. ELK makes no promise about threads. */
  static synchronized LineagePicture of(Map<Long, Box> boxes, Collection<Lineage.Arc> arcs) {
    // This registers how ELK copies its options.
    LayoutMetaDataService.getInstance();
    ElkNode graph = ElkGraphUtil.createGraph();
    graph.setProperty(LayeredOptions.DIRECTION, Direction.RIGHT);
    graph.setProperty(
        LayeredOptions.NODE_PLACEMENT_STRATEGY, NodePlacementStrategy.NETWORK_SIMPLEX);
    // Lines at right angles would share stretches, and seem to join what they do not.
    graph.setProperty(LayeredOptions.EDGE_ROUTING, EdgeRouting.POLYLINE);
    graph.setProperty(LayeredOptions.MERGE_EDGES, true);
    graph.setProperty(LayeredOptions.SPACING_NODE_NODE, 10.0);
    graph.setProperty(LayeredOptions.SPACING_NODE_NODE_BETWEEN_LAYERS, 36.0);
    Map<Long, ElkNode> nodes = new LinkedHashMap<>();
    boxes.forEach(
        (id, box) -> {
          ElkNode node = ElkGraphUtil.createNode(graph);
          node.setDimensions(BOX_WIDTH, 2 * PADDING + box.lines().size() * LINE_HEIGHT);
          nodes.put(id, node);
        });
    for (Lineage.Arc arc : arcs) {
      ElkGraphUtil.createSimpleEdge(nodes.get(arc.tail()), nodes.get(arc.head()));
    }
    new LayeredLayoutProvider().layout(graph, new NullElkProgressMonitor());
    List<Placed> placed = new ArrayList<>();
    nodes.forEach(
        (id, node) ->
            placed.add(
                new Placed(
                    requireNonNull(boxes.get(id)),
                    round(node.getX()),
                    round(node.getY()),
                    BOX_WIDTH,
                    round(node.getHeight()))));
    return new LineagePicture(
        round(graph.getWidth()),
        round(graph.getHeight()),
        placed,
        graph.getContainedEdges().stream().map(LineagePicture::points).toList());
  }

  private static String points(ElkEdge edge) {
    ElkEdgeSection line = edge.getSections().get(0);
    List<String> points = new ArrayList<>();
    points.add(point(line.getStartX(), line.getStartY()));
    line.getBendPoints().forEach(bend -> points.add(point(bend.getX(), bend.getY())));
    points.add(point(line.getEndX(), line.getEndY()));
    return String.join(" ", points);
  }

  private static String point(double x, double y) {
    return round(x) + "," + round(y);
  }

  private static int round(double length) {
    return (int) Math.round(length);
  }
}
