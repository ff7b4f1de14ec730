package io.mqlab.ability.doctor;

import io.mqlab.api.broker.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Where one rule writes. Names from the cluster go in as they are: the views make them safe. */
public final class RuleOutput {
  private final String rule;
  final List<Finding> findings = new ArrayList<>();
  final List<NotChecked> notChecked = new ArrayList<>();
  final Map<String, String> files = new TreeMap<>();

  RuleOutput(String rule) {
    this.rule = rule;
  }

  /**
   * Adds a finding. Add the worst of each severity first: a long list is cut short.
   *
   * @param subject such as "topic orders"
   * @param evidence what was seen, in numbers
   * @param why why it matters
   * @param remedy the exact setting to change, or what the command does
   */
  public void add(
      Finding.Severity severity, String subject, String evidence, String why, String remedy) {
    add(severity, subject, evidence, why, remedy, null);
  }

  /** Adds a finding with a command to paste, which must come from {@link ShellWords#command}. */
  public void add(
      Finding.Severity severity,
      String subject,
      String evidence,
      String why,
      String remedy,
      @Nullable String command) {
    findings.add(new Finding(rule, severity, subject, evidence, remedy, why, command));
  }

  /** Tells of a part that the rule could not check, as a sentence. */
  public void notChecked(String reason) {
    notChecked.add(new NotChecked(rule, reason));
  }

  /** A file for the run folder. The name is the plug-in's own, never text from the cluster. */
  public void file(String name, String text) {
    files.put(name, text);
  }

  /** A sentence, to follow a finding's reason, that names the catalog's entry for it. */
  public static String demonstration(String entry) {
    return " To see it happen: mqlab catalog run " + entry + ".";
  }
}
