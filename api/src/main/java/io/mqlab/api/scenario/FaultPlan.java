package io.mqlab.api.scenario;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The faults of a run.
 *
 * @param kinds those of the timeline, if there is one
 * @param duration when absent, a fault on a leader lasts until a failover is seen
 * @param interval the quiet time before each fault
 * @param overlap how many faults may be in force at once
 * @param targets the roles of which a random schedule strikes one, in place of a random node
 * @param timeline exact steps, in place of a random schedule
 * @param options the text of the faults' own options, such as {@code bandwidth}, by name
 * @param upgrade what {@code rolling-restart} moves the nodes to
 */
public record FaultPlan(
    List<FaultKind> kinds,
    Optional<Duration> duration,
    Duration interval,
    int overlap,
    List<Step.Role> targets,
    List<Step> timeline,
    Map<String, String> options,
    Optional<Release> upgrade,
    AfterUpgrade afterUpgrade) {

  public static final FaultPlan NONE =
      new FaultPlan(
          List.of(),
          Optional.empty(),
          Duration.ZERO,
          1,
          List.of(),
          List.of(),
          Map.of(),
          Optional.empty(),
          AfterUpgrade.NONE);

  /** The faults that mqlab itself brings about. */
  public List<FaultKind> injected() {
    return kinds.stream().filter(FaultKind::injected).toList();
  }

  public boolean needs(FaultKind.Need need) {
    return kinds.stream().anyMatch(kind -> kind.needs(need));
  }

  /** Whether nodes lose the writes that they have not synced. */
  public boolean cutsPower() {
    return needs(FaultKind.Need.POWER_CUT);
  }

  public boolean external() {
    return kinds.contains(FaultKind.EXTERNAL);
  }

  public boolean any() {
    return external() || !injected().isEmpty();
  }
}
