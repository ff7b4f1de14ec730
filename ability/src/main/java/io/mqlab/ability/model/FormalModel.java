package io.mqlab.ability.model;

import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Step;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;

/** An optional ability of a broker: a TLA+ specification of how it keeps messages. */
public interface FormalModel {
  /** The names of the faults that may happen when the user names no fault. */
  List<String> usualFaults();

  /** The model of this scenario's settings and faults. It refuses those that it cannot honour. */
  Instance of(Scenario scenario, Bounds bounds);

  /** How far to search. Where one is absent, the model chooses. */
  record Bounds(OptionalInt faults, OptionalInt messages) {}

  /** A specification with its constants. Its one invariant is that no message is lost. */
  interface Instance {
    Specification specification();

    ModelScope scope();

    List<Milestone> milestones();

    /** Tells a trace that breaks the invariant, from its initial state on. */
    Counterexample explain(List<State> trace);
  }

  /**
   * Something that the search should come upon, or else "no loss" says little.
   *
   * @param name in the plural, such as "elections"
   * @param actions the specification's names for it
   * @param essential whether "no loss" says nothing at all without it
   */
  record Milestone(String name, Set<String> actions, boolean essential) {}

  /** The variables after an action. */
  record State(String action, Map<String, Term> variables) {
    public Term get(String variable) {
      return Objects.requireNonNull(variables.get(variable), variable);
    }
  }

  /**
   * A counterexample for people, and for a real cluster.
   *
   * @param loss what is lost and why, in a sentence
   * @param cluster the scenario's options for a cluster like the model's, such as "nodes" to "3"
   * @param settings further settings for it, by {@code scope.key}
   * @param remarks where the timeline does more than the steps say
   */
  record Counterexample(
      String loss,
      List<TraceStep> steps,
      Map<String, String> cluster,
      Map<String, String> settings,
      List<Step> timeline,
      List<String> remarks) {}
}
