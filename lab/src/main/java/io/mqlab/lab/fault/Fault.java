package io.mqlab.lab.fault;

import io.mqlab.api.Words;
import io.mqlab.api.scenario.FaultKind;
import java.util.List;
import java.util.function.Function;

/**
 * A fault that mqlab can inject. It acts through nodes, links or an ability, and names no broker.
 */
abstract class Fault {
  final FaultKind kind;
  final Function<Candidates, List<String>> victims;
  final List<FaultOption<?>> options;

  /**
   * Declares it.
   *
   * @param victims chooses what to strike where a timeline does not say; empty if nothing fits
   */
  Fault(FaultKind kind, Function<Candidates, List<String>> victims, FaultOption<?>... options) {
    this.kind = kind;
    this.victims = victims;
    this.options = List.of(options);
  }

  /**
   * Brings it about. It tells the injection how to undo that, what was really done, and any doubt.
   */
  abstract void inject(Injection injection);

  /** How often it comes in a round, since some strike in more ways than one. */
  int turns(RunHooks run) {
    return 1;
  }

  /** "n1 was", "n1 and n2 were". */
  static String were(List<String> nodes) {
    return Words.list(nodes) + (nodes.size() == 1 ? " was" : " were");
  }

  static List<String> without(List<String> all, List<String> some) {
    return all.stream().filter(name -> !some.contains(name)).toList();
  }

  static List<String> sorted(List<String> nodes) {
    return nodes.stream().sorted().toList();
  }
}
