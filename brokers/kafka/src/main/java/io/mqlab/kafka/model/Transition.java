package io.mqlab.kafka.model;

import io.mqlab.ability.model.FormalModel;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** One step of a trace. */
record Transition(Action action, PartitionState before, PartitionState after) {
  /** The specification's actions. */
  enum Action {
    WRITE,
    VANISH,
    FETCH,
    COMMIT,
    TRUNCATE,
    SHRINK,
    EXPAND,
    FAILOVER,
    FENCE,
    CUT,
    PAUSE,
    KILL,
    POWER_CUT,
    BLACKOUT,
    HEAL,
    RESTART
  }

  static List<Transition> of(List<FormalModel.State> trace) {
    List<Transition> steps = new ArrayList<>();
    for (int at = 1; at < trace.size(); at++) {
      String name = trace.get(at).action().replaceAll("(?<=.)(?=[A-Z])", "_");
      steps.add(
          new Transition(
              Action.valueOf(name.toUpperCase(Locale.ROOT)),
              PartitionState.of(trace.get(at - 1)),
              PartitionState.of(trace.get(at))));
    }
    return steps;
  }

  /** The action's argument, which TLC before 1.8 does not print; 0 if it has none. */
  int replica() {
    return switch (action) {
      case VANISH, BLACKOUT -> 0;
      case SHRINK -> PartitionState.without(before.isr(), after.isr()).get(0);
      case EXPAND -> PartitionState.without(after.isr(), before.isr()).get(0);
      case FAILOVER, FENCE -> PartitionState.without(after.fenced(), before.fenced()).get(0);
      case CUT, PAUSE, KILL, POWER_CUT, HEAL, RESTART -> whose(PartitionState.Replica::status);
      case WRITE, COMMIT, TRUNCATE -> whose(it -> it);
      case FETCH ->
          first(
              id ->
                  id != after.leader()
                      && (!before.replica(id).equals(after.replica(id))
                          || reported(before, id) != reported(after, id)));
    };
  }

  boolean elects() {
    return after.epoch() > before.epoch();
  }

  private static int reported(PartitionState state, int follower) {
    return state.replica(state.leader()).fetched().get(follower - 1);
  }

  private int whose(Function<PartitionState.Replica, Object> part) {
    return first(id -> !part.apply(before.replica(id)).equals(part.apply(after.replica(id))));
  }

  private int first(IntPredicate changed) {
    return IntStream.rangeClosed(1, after.replicas().size())
        .filter(changed)
        .findFirst()
        .orElseThrow();
  }
}
