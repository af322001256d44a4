package dev.querytab.model.filter;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gives a name, such as a team's, to the jobs that meet all its conditions. An empty list is no
 * condition; users and projects may hold the wildcard *.
 *
 * @param name null to take the name from the label's value
 */
public record NamingRule(
    @Nullable String name, List<String> users, List<String> projects, @Nullable LabelMatch label) {
  /** The name from the first rule that applies; null if none does. */
  public static @Nullable String first(
      List<NamingRule> rules,
      @Nullable String user,
      @Nullable String project,
      Map<String, String> labels) {
    for (NamingRule rule : rules) {
      String name = rule.nameFor(user, project, labels);
      if (name != null) {
        return name;
      }
    }
    return null;
  }

  /** Null if the rule does not apply to such a job. */
  public @Nullable String nameFor(
      @Nullable String user, @Nullable String project, Map<String, String> labels) {
    if (!anyMatches(users, user)
        || !anyMatches(projects, project)
        || (label != null && !label.matches(labels))) {
      return null;
    }
    return name != null ? name : Strings.emptyToNull(labels.get(requireNonNull(label).key()));
  }

  private static boolean anyMatches(List<String> patterns, @Nullable String text) {
    return patterns.isEmpty()
        || (text != null && patterns.stream().anyMatch(pattern -> matches(pattern, text)));
  }

  private static boolean matches(String pattern, String text) {
    List<String> parts = Splitter.on('*').splitToList(pattern);
    if (parts.size() == 1 || !text.startsWith(parts.get(0))) {
      return pattern.equals(text);
    }
    int position = parts.get(0).length();
    for (String part : parts.subList(1, parts.size() - 1)) {
      int found = text.indexOf(part, position);
      if (found < 0) {
        return false;
      }
      position = found + part.length();
    }
    return text.substring(position).endsWith(parts.get(parts.size() - 1));
  }
}
