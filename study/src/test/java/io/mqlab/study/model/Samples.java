package io.mqlab.study.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.mqlab.ability.model.Specification;
import io.mqlab.api.BadInputException;
import io.mqlab.check.Verdict;
import io.mqlab.result.study.ModelResult;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Small specifications, each with what mqlab must make of TLC's output for it. */
final class Samples {
  static final Path FOLDER = Path.of("src/test/resources/tla");

  /** Without a verdict, the specification is refused. Each step is given by its changes. */
  record Sample(String name, @Nullable Verdict verdict, String says, List<String> steps) {
    Specification read() {
      return SpecificationFiles.read(FOLDER.resolve(name + ".tla"), Optional.empty());
    }

    void check(TlcOutput output) {
      String config = read().config();
      if (verdict == null) {
        BadInputException refusal =
            catchThrowableOfType(
                BadInputException.class, () -> ModelVerdict.of(output, name, config));
        assertThat(refusal).hasMessageMatching(name + ": " + says);
        return;
      }
      ModelVerdict modelVerdict = ModelVerdict.of(output, name, config);
      Optional<ModelResult.Counterexample> trace = modelVerdict.counterexample();
      assertThat(modelVerdict.verdict()).isEqualTo(verdict);
      assertThat(
              modelVerdict.reason() + trace.map(it -> it.ending()).map(it -> " " + it).orElse(""))
          .matches(says);
      assertThat(
              trace.stream().flatMap(it -> it.steps().stream()).map(it -> it.changes().toString()))
          .containsExactlyElementsOf(steps);
    }

    @Override
    public String toString() {
      return name;
    }
  }

  private static final String START = "{count=0, note=\"start\"}";
  private static final String MARK = "{note=\"<b>/\\\\ \\\"x\\\" = 1</b>\"}";

  private Samples() {}

  static Stream<Sample> all() {
    return Stream.of(
        new Sample("Holds", Verdict.PASS, "No violation in 7 states, within .*", List.of()),
        new Sample("Quits", Verdict.UNKNOWN, "The specification stopped the search.*", List.of()),
        new Sample(
            "Fenced", Verdict.UNKNOWN, ".* a CONSTRAINT can leave no fair behaviour.*", List.of()),
        new Sample("Empty", Verdict.UNKNOWN, "TLC found no initial state.*", List.of()),
        new Sample("Unchecked", Verdict.UNKNOWN, ".* names no INVARIANT or PROPERTY .*", List.of()),
        fails(
            "Invariant", "Invariant Unmarked is violated.", START, "{count=1}", MARK, "{count=2}"),
        fails("Initial", "Invariant Positive is violated by the initial state.", START),
        fails("Deadlock", "There is a deadlock.*", "{left=2}", "{left=1}", "{left=0}"),
        fails(
            "Action",
            "Action property Grows is violated.",
            START,
            "{count=1}",
            "{count=2}",
            "{count=3}",
            "{count=1}"),
        fails(
            "Asserts",
            "An assertion fails at line 3, column 19 of Asserts: \"count got too big\".",
            START,
            "{count=1}",
            "{count=2}"),
        fails(
            "Stutters",
            "Temporal .* violated. Then nothing more happens, for ever.",
            START,
            "{count=1}"),
        fails(
            "Loops",
            "Temporal .* violated. Then Wrap leads back to the state after step 1, .*",
            START,
            "{count=1}",
            "{count=2}",
            "{count=3}"),
        refused("Syntax", "Encountered .* at line 4, column 1 .* from file Syntax.tla."),
        refused("Undefined", "Line 3, column 10 of Undefined: Unknown operator: `cuont'."),
        refused("Orphan", "Cannot find source file for module Nowhere imported in module Orphan."),
        refused("Misnamed", "The invariant Small .* is not defined in the specification."),
        refused("Mistyped", "Attempted to apply .* \\(at line 4, column 30 of Mistyped\\)"),
        refused("Assumes", "Assumption line 3, .* is false."));
  }

  private static Sample fails(String name, String says, String... steps) {
    return new Sample(name, Verdict.FAIL, says, List.of(steps));
  }

  private static Sample refused(String name, String says) {
    return new Sample(name, null, says, List.of());
  }
}
