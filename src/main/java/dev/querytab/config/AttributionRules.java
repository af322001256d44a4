package dev.querytab.config;

import dev.querytab.model.filter.LabelMatch;
import dev.querytab.model.filter.NamingRule;
import dev.querytab.model.input.BundledFiles;
import dev.querytab.model.tools.OriginMarks;
import dev.querytab.model.tools.ToolSignature;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The rules that give jobs an owner and a tool.
 *
 * @param teams in order; the first that matches wins
 * @param toolRules the user's marks on accounts and labels. They apply when reading, and so to all
 *     history.
 * @param signatures the user's, then ours. They need comments and job ids, and so apply as jobs
 *     come in.
 */
public record AttributionRules(
    List<NamingRule> teams, List<NamingRule> toolRules, List<ToolSignature> signatures) {

  /** Holds the team of a job whose person was removed, where the team went by that person. */
  public static final String KEPT_TEAM_LABEL = "querytab-team";

  private static final List<NamingRule> DEFAULT_TEAMS =
      List.of(new NamingRule(null, List.of(), List.of(), new LabelMatch("team", null)));

  /** The labels that the rules look at. */
  public Set<String> labelKeys() {
    return Stream.concat(teams.stream(), toolRules.stream())
        .map(NamingRule::label)
        .filter(Objects::nonNull)
        .map(LabelMatch::key)
        .collect(Collectors.toSet());
  }

  static AttributionRules read(ConfigSection root) {
    List<NamingRule> teams =
        root.sections("teams", "team").stream().map(AttributionRules::team).toList();
    List<NamingRule> toolRules = new ArrayList<>();
    List<ToolSignature> signatures = new ArrayList<>();
    for (ConfigSection section : root.sections("tools", "tool")) {
      ToolSignature signature = signature(section);
      signature
          .labels()
          .forEach(
              label ->
                  toolRules.add(new NamingRule(signature.tool(), List.of(), List.of(), label)));
      signature
          .accounts()
          .forEach(
              ending ->
                  toolRules.add(
                      new NamingRule(signature.tool(), List.of("*" + ending), List.of(), null)));
      signatures.add(signature);
    }
    signatures.addAll(bundledSignatures());
    return new AttributionRules(
        Stream.concat(
                Stream.of(
                    new NamingRule(
                        null, List.of(), List.of(), new LabelMatch(KEPT_TEAM_LABEL, null))),
                (teams.isEmpty() ? DEFAULT_TEAMS : teams).stream())
            .toList(),
        toolRules,
        signatures);
  }

  public static List<ToolSignature> bundledSignatures() {
    ConfigSection bundled =
        ConfigSection.parse("tools.yaml", BundledFiles.text("tools.yaml"), Map.of());
    List<ToolSignature> signatures =
        bundled.sections("tools", "tool").stream().map(AttributionRules::signature).toList();
    bundled.refuseWhatWasNotRead();
    return signatures;
  }

  private static NamingRule team(ConfigSection section) {
    NamingRule rule =
        new NamingRule(
            section.value("team", ValueParsers::text).orElse(null),
            section.values("user", ValueParsers::lowerCase),
            section.values("project", ValueParsers::lowerCase),
            section.value("label", LabelMatch::parse).orElse(null));
    if (rule.name() == null && rule.label() == null) {
      throw section.invalid(
          "team", "is missing; give the team's name, or a label whose value is the name");
    }
    return rule;
  }

  private static ToolSignature signature(ConfigSection section) {
    ToolSignature signature =
        new ToolSignature(
            section
                .value("tool", ValueParsers::text)
                .orElseThrow(() -> section.invalid("tool", "is missing")),
            section.values("label", LabelMatch::parse),
            section.values("job-id", ValueParsers::text),
            section.values("job-id-part", ValueParsers::text),
            section.values("comment", ValueParsers::text),
            section.values("account", ValueParsers::lowerCase),
            section.values("writes-to", dataset -> "." + dataset + "."),
            new OriginMarks(
                section.values("origin-comment", ValueParsers::patternWithGroup),
                section.values("origin-label", ValueParsers::text),
                section.value("origin-table", ValueParsers::flag).orElse(false),
                section
                    .value("origin-prefix", ValueParsers::text)
                    .map(text -> text + " ")
                    .orElse("")),
            section.value("scheduler", ValueParsers::flag).orElse(false));
    if (Stream.of(
            signature.labels(),
            signature.jobIdPrefixes(),
            signature.jobIdParts(),
            signature.comments(),
            signature.accounts(),
            signature.destinations())
        .allMatch(List::isEmpty)) {
      throw section.invalid(
          "tool", "needs a mark to know it by: label, job-id, comment, account or writes-to");
    }
    return signature;
  }
}
