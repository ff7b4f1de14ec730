package io.mqlab.study.model;

import io.mqlab.ability.model.FormalModel;
import io.mqlab.ability.model.ModelScope;
import io.mqlab.ability.model.Term;
import io.mqlab.ability.model.TraceStep;
import io.mqlab.api.BadInputException;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Words;
import io.mqlab.check.Verdict;
import io.mqlab.result.study.ModelResult.Counterexample;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What TLC's output means.
 *
 * @param explained the counterexample in the broker's terms, if the model is a broker's
 */
record ModelVerdict(
    Verdict verdict,
    String reason,
    Map<String, Long> reached,
    Optional<Counterexample> counterexample,
    Optional<FormalModel.Counterexample> explained) {

  /** For the user's own specification. */
  static ModelVerdict of(TlcOutput output, String subject, String config) {
    Optional<BrokenRule> violation = output.violation();
    if (violation.isPresent()) {
      BrokenRule found = violation.get();
      Counterexample trace =
          new Counterexample(steps(found), output.isShortest(), found.ending().orElse(null));
      return new ModelVerdict(
          Verdict.FAIL,
          found.sentence(),
          Map.of(),
          Optional.of(trace).filter(it -> !it.steps().isEmpty()),
          Optional.empty());
    }
    if (!output.completed()) {
      return unfinished(output, subject, "violation");
    }
    long states = output.states().orElse(0L);
    if (states == 0) {
      return unknown("TLC found no initial state, so nothing was checked.");
    }
    if (!SpecificationFiles.namesARule(config)) {
      return unknown(
          "TLC went through "
              + Words.count(states, "state")
              + ", but the configuration names no INVARIANT or PROPERTY to check in them.");
    }
    String none = "No violation in " + Words.count(states, "state");
    if (output.checkedLiveness() && SpecificationFiles.hasConstraint(config)) {
      return unknown(
          "%s, but a CONSTRAINT can leave no fair behaviour, and then any liveness property holds."
              .formatted(none));
    }
    return output.isUnsound()
        ? unknown(none + ", but under SYMMETRY, TLC can miss a violation of liveness.")
        : pass(none + ", within the bounds of this configuration.", Map.of());
  }

  /** For a broker's model. */
  static ModelVerdict of(TlcOutput output, String subject, FormalModel.Instance model) {
    Optional<BrokenRule> violation = output.violation();
    if (violation.isPresent()) {
      return loss(violation.get(), output.isShortest(), model);
    }
    if (!output.completed()) {
      return unfinished(output, subject, "loss");
    }
    Map<String, Long> counts = output.actionCounts();
    Map<String, Long> reached = new LinkedHashMap<>();
    List<String> missed = new ArrayList<>();
    for (FormalModel.Milestone milestone : model.milestones()) {
      long count = milestone.actions().stream().mapToLong(it -> counts.getOrDefault(it, 0L)).sum();
      reached.put(milestone.name(), count);
      if (count == 0 && milestone.essential()) {
        missed.add(milestone.name());
      }
    }
    String states = Words.count(output.states().orElse(0L), "state");
    if (!missed.isEmpty()) {
      return unknown(
          "The search came upon no %s in its %s, so it says nothing of loss."
              .formatted(String.join(" or ", missed), states),
          reached);
    }
    ModelScope scope = model.scope();
    return pass(
        "No loss in %s, within these bounds: %s.".formatted(states, scope.bounds())
            + (scope.notModelled().isEmpty()
                ? ""
                : " This says nothing of " + Words.list(scope.notModelled()) + "."),
        reached);
  }

  private static ModelVerdict loss(BrokenRule found, boolean shortest, FormalModel.Instance model) {
    List<FormalModel.State> states = new ArrayList<>();
    for (BrokenRule.Step step : found.trace()) {
      Map<String, Term> variables = new HashMap<>();
      step.variables().forEach((name, value) -> variables.put(name, TermReader.read(value)));
      states.add(new FormalModel.State(step.action().replaceFirst("\\(.*", ""), variables));
    }
    FormalModel.Counterexample explained = model.explain(states);
    return new ModelVerdict(
        Verdict.FAIL,
        "The model loses an acknowledged message in %s."
            .formatted(Words.count(states.size() - 1, "step")),
        Map.of(),
        Optional.of(new Counterexample(explained.steps(), shortest, explained.loss())),
        Optional.of(explained));
  }

  private static List<TraceStep> steps(BrokenRule found) {
    List<TraceStep> steps = new ArrayList<>();
    Map<String, String> before = Map.of();
    for (BrokenRule.Step step : found.trace()) {
      Map<String, String> changes = new TreeMap<>(step.variables());
      changes.entrySet().removeAll(before.entrySet());
      String sentence =
          steps.isEmpty()
              ? "This is the initial state."
              : (step.action().isEmpty() ? "A step" : step.action() + ", at " + step.place() + ",")
                  + " changes "
                  + (changes.isEmpty() ? "nothing" : Words.list(changes.keySet()))
                  + ".";
      steps.add(new TraceStep(sentence, changes, null));
      before = step.variables();
    }
    return steps;
  }

  private static ModelVerdict unfinished(TlcOutput output, String subject, String sought) {
    Optional<String> obstacle = output.obstacle();
    if (obstacle.isPresent()) {
      String within =
          output.states().map(it -> " in the first " + Words.count(it, "state")).orElse("");
      return unknown(
          "%s. No %s had been found%s, which decides nothing."
              .formatted(obstacle.get(), sought, within));
    }
    if (output.version().isEmpty()) {
      throw new CannotRunException(
          "TLC did not start: " + TlcOutput.oneLine(output.text()) + ". " + Tlc.WHERE);
    }
    Optional<String> mistake = output.mistake();
    if (mistake.isPresent()) {
      throw new BadInputException(mistake.get()).at(subject);
    }
    return unknown(
        "TLC ended without a verdict, with exit code %s. What it printed is in tlc.out."
            .formatted(output.exitCode().orElse(0)));
  }

  private static ModelVerdict pass(String reason, Map<String, Long> reached) {
    return new ModelVerdict(Verdict.PASS, reason, reached, Optional.empty(), Optional.empty());
  }

  private static ModelVerdict unknown(String reason) {
    return unknown(reason, Map.of());
  }

  private static ModelVerdict unknown(String reason, Map<String, Long> reached) {
    return new ModelVerdict(Verdict.UNKNOWN, reason, reached, Optional.empty(), Optional.empty());
  }
}
