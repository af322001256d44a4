package dev.querytab.config;

import dev.querytab.ledger.Bundled;
import dev.querytab.ledger.LabelMatch;
import dev.querytab.ledger.NamingRule;
import dev.querytab.tools.OriginMarks;
import dev.querytab.tools.ToolSignature;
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
public record Attribution(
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

  static Attribution read(Section root) {
    List<NamingRule> teams =
        root.sections("teams", "team").stream().map(Attribution::team).toList();
    List<NamingRule> toolRules = new ArrayList<>();
    List<ToolSignature> signatures = new ArrayList<>();
    for (Section section : root.sections("tools", "tool")) {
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
    return new Attribution(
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
    Section bundled = Section.parse("tools.yaml", Bundled.text("tools.yaml"), Map.of());
    List<ToolSignature> signatures =
        bundled.sections("tools", "tool").stream().map(Attribution::signature).toList();
    bundled.refuseWhatWasNotRead();
    return signatures;
  }

  private static NamingRule team(Section section) {
    NamingRule rule =
        new NamingRule(
            section.value("team", Values::text).orElse(null),
            section.values("user", Values::lowerCase),
            section.values("project", Values::lowerCase),
            section.value("label", LabelMatch::parse).orElse(null));
    if (rule.name() == null && rule.label() == null) {
      throw section.invalid(
          "team", "is missing; give the team's name, or a label whose value is the name");
    }
    return rule;
  }

  private static ToolSignature signature(Section section) {
    ToolSignature signature =
        new ToolSignature(
            section
                .value("tool", Values::text)
                .orElseThrow(() -> section.invalid("tool", "is missing")),
            section.values("label", LabelMatch::parse),
            section.values("job-id", Values::text),
            section.values("job-id-part", Values::text),
            section.values("comment", Values::text),
            section.values("account", Values::lowerCase),
            section.values("writes-to", dataset -> "." + dataset + "."),
            new OriginMarks(
                section.values("origin-comment", Values::patternWithGroup),
                section.values("origin-label", Values::text),
                section.value("origin-table", Values::flag).orElse(false),
                section.value("origin-prefix", Values::text).map(text -> text + " ").orElse("")),
            section.value("scheduler", Values::flag).orElse(false));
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
