package io.mqlab.api.scenario;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Names;
import io.mqlab.api.Units;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One step of a timeline, such as {@code at 5s partition-leader for 12s} or {@code then restart
 * it}.
 *
 * @param time on the run's clock or, if {@code relative}, from the end of the step before
 * @param fault its name; empty for a heal
 * @param nodes names and {@link Role}s; with none, the seed chooses, or a heal is of everything
 * @param length with neither this nor {@code untilFailover}, a fault lasts until it is healed
 */
public record Step(
    Duration time,
    boolean relative,
    Optional<String> fault,
    List<String> nodes,
    Optional<Duration> length,
    boolean untilFailover) {

  private static final String HEAL = "heal";
  private static final String FORM =
      "A step is 'at TIME', 'after TIME' or 'then'; a fault or 'heal'; perhaps nodes; and perhaps"
          + " 'for TIME' or 'until failover'. For example: at 5s kill-node n2 for 3s.";
  // Only what looks like a unit is taken for one, or "at 0 kill" would swallow its verb.
  private static final String PART =
      "[\\d.]{1,20}(?: ?(?:[uµm]?s|sec|min|m|h|hours?|d|days?|seconds?|minutes?|secs|mins))?";
  private static final String TIME = "(" + PART + "(?: ?" + PART + "){0,2})";
  private static final Pattern GRAMMAR =
      Pattern.compile(
          "(?:(at|after) "
              + TIME
              + "|then) ([a-z][\\w-]*)((?: [\\w-]+){0,40}?)(?: for "
              + TIME
              + "| (until failover))?");
  private static final Map<String, String> VERBS =
      Map.of(
          "cut", "partition-random-node",
          "kill", "kill-node",
          "pause", "hammer-time",
          "crash", "crash-random-nodes",
          "wipe", "wipe-disk");
  private static final Set<String> FILLERS = Set.of("on", "the", "and");

  /** Nodes that are known only when the step's time comes. */
  public enum Role {
    LEADER,
    /** One replica that is not the leader. */
    FOLLOWER,
    FOLLOWERS,
    /** Those that the last fault struck. */
    IT,
    /** The brokers that the last fault did not strike. */
    OTHERS,
    ALL,
    /** The one that now elects the leaders. */
    CONTROLLER,
    /** That of the transactions in a workload that has them, and otherwise that of the group. */
    COORDINATOR,
    GROUP_COORDINATOR,
    TRANSACTION_COORDINATOR;

    /** Whether only a plug-in knows who has it. */
    public boolean ofPlugIn() {
      return compareTo(CONTROLLER) >= 0;
    }

    public static Optional<Role> named(String word) {
      return Stream.of(values()).filter(role -> Names.of(role).equals(word)).findFirst();
    }
  }

  /** Reads a step. {@code faults} finds a fault by its name, or refuses the name. */
  public static Step parse(String text, Function<String, FaultKind> faults) {
    return parse(text, "", faults);
  }

  private static Step parse(String text, String lead, Function<String, FaultKind> faults) {
    String words = lead + text.strip().toLowerCase(Locale.ROOT).replaceAll("\\s+", " ");
    Matcher form = GRAMMAR.matcher(words);
    if (words.length() > 500 || !form.matches()) {
      throw new BadInputException("cannot read the step '" + text.strip() + "'. " + FORM);
    }
    try {
      Optional<FaultKind> kind =
          Optional.of(form.group(3))
              .filter(word -> !word.equals(HEAL))
              .map(word -> faults.apply(VERBS.getOrDefault(word, word)));
      Step step =
          new Step(
              form.group(2) == null ? Duration.ZERO : Units.duration(form.group(2)),
              !"at".equals(form.group(1)),
              kind.map(FaultKind::name),
              Stream.of(form.group(4).split(" "))
                  .filter(word -> !word.isEmpty() && !FILLERS.contains(word))
                  .distinct()
                  .toList(),
              Optional.ofNullable(form.group(5)).map(Units::duration),
              form.group(6) != null);
      step.check(kind);
      return step;
    } catch (BadInputException e) {
      throw e.at("'" + text.strip() + "'");
    }
  }

  /** As {@link #parse}, but a step with no time is due at once. */
  public static Step parseUntimed(String text, Function<String, FaultKind> faults) {
    return parse(text, text.matches("(?is)\\s*(at|after|then)\\s.*") ? "" : "then ", faults);
  }

  private void check(Optional<FaultKind> kind) {
    if (kind.filter(it -> !it.injected()).isPresent()) {
      throw new BadInputException("mqlab does not inject '" + kind.get() + "'.");
    }
    if ((length.isPresent() || untilFailover)
        && kind.map(it -> it.has(FaultKind.Trait.RUNS_ITS_COURSE)).orElse(true)) {
      throw new BadInputException("this step takes as long as it takes, so give it no length.");
    }
    if (!nodes.isEmpty() && kind.filter(it -> it.has(FaultKind.Trait.CHOOSES_TARGET)).isPresent()) {
      throw new BadInputException(kind.get() + " chooses its own target, so give it no nodes.");
    }
  }

  /** As {@link #parse} reads it. */
  @Override
  public String toString() {
    List<String> words = new ArrayList<>();
    words.add(!relative ? "at " + text(time) : time.isZero() ? "then" : "after " + text(time));
    words.add(
        VERBS.entrySet().stream()
            .filter(verb -> !nodes.isEmpty() && fault.equals(Optional.of(verb.getValue())))
            .map(Map.Entry::getKey)
            .findFirst()
            .orElse(fault.orElse(HEAL)));
    words.addAll(nodes);
    length.ifPresent(it -> words.add("for " + text(it)));
    if (untilFailover) {
      words.add("until failover");
    }
    return String.join(" ", words);
  }

  private static String text(Duration time) {
    return BigDecimal.valueOf(time.toMillis(), 3).stripTrailingZeros().toPlainString() + "s";
  }
}
