package io.mqlab.ability.doctor;

import io.mqlab.api.broker.Finding;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where one rule writes. Names from the cluster go in as they are: the views make them safe. */
public final class RuleOutput {
  private static final int MOST_COMMANDS_IN_A_LINE = 5;

  private final String rule;
  final List<Finding> findings = new ArrayList<>();
  private final List<String> notChecked = new ArrayList<>();
  private final Map<String, Set<String>> skipped = new LinkedHashMap<>();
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
    findings.add(new Finding(rule, severity, subject, evidence, remedy, why, command, null));
  }

  /** Links the latest finding to the rule that names its cause, if that rule finds anything. */
  public void causedBy(String other) {
    int last = findings.size() - 1;
    findings.set(last, findings.get(last).withCause(other));
  }

  /** One command that runs them all. Many go into a script in the run folder. */
  public @Nullable String together(List<String> commands) {
    List<String> distinct = commands.stream().distinct().toList();
    if (distinct.size() <= MOST_COMMANDS_IN_A_LINE) {
      return distinct.isEmpty() ? null : String.join(" && ", distinct);
    }
    String script = rule + (files.isEmpty() ? "" : "-" + (files.size() + 1)) + ".sh";
    file(script, "set -e\n" + String.join("\n", distinct) + "\n");
    return ShellWords.command("bash", script);
  }

  /** For like findings that are reported as one. The noun is such as "queue". */
  public GroupedFindings about(String noun) {
    return new GroupedFindings(this, noun);
  }

  /** Tells of a part that the rule could not check, as a sentence. */
  public void notChecked(String reason) {
    notChecked.add(reason);
  }

  /** Tells of a subject that the rule passed over. Each reason is given once, with its subjects. */
  public void skip(String reason, String subject) {
    skipped.computeIfAbsent(reason, unused -> new TreeSet<>()).add(subject);
  }

  /** The value; or nothing, and the subject is skipped. */
  public <T> Optional<T> need(Observed<T> observed, String subject) {
    if (observed.isMissing()) {
      skip(observed.reason(), subject);
    }
    return observed.ifSeen();
  }

  List<NotChecked> gaps() {
    Stream<String> skips =
        skipped.entrySet().stream().map(it -> NotChecked.leavingOut(it.getKey(), it.getValue()));
    return Stream.concat(skips, notChecked.stream()).map(it -> new NotChecked(rule, it)).toList();
  }

  public String rule() {
    return rule;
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
